# The two libraries share internal types, so the offload library's name holds the whole version.
set(offload_name basalt_openmp-${PROJECT_VERSION})
target_sources(basalt PRIVATE backend.cpp nvidia_driver.cpp ../tuning/offload_rules.cpp)
set_source_files_properties(backend.cpp TARGET_DIRECTORY basalt
  PROPERTIES COMPILE_DEFINITIONS BASALT_OFFLOAD_LIBRARY="lib${offload_name}.so")
target_link_libraries(basalt PRIVATE ${CMAKE_DL_LIBS})

if(NOT BASALT_OFFLOAD_ARCHITECTURES)
  return()
endif()

add_library(basalt_openmp MODULE
  offload/library.cpp offload/band_team.cpp offload/band_thread.cpp
  offload/blas_dots.cpp offload/blas_general.cpp offload/blas_stream.cpp offload/blas_tiles.cpp
  offload/blas_transpose.cpp offload/dense.cpp offload/tridiagonal.cpp offload/varied.cpp)
basalt_build_with_clang(basalt_openmp)
set_target_properties(basalt_openmp PROPERTIES OUTPUT_NAME ${offload_name})
target_link_libraries(basalt_openmp PRIVATE basalt_internal)
# A GPU has no errno for a square root to set.
target_compile_options(basalt_openmp PRIVATE -fno-math-errno)
list(JOIN BASALT_OFFLOAD_ARCHITECTURES , architectures)
target_compile_definitions(basalt_openmp PRIVATE BASALT_OFFLOAD_ARCHITECTURES="${architectures}")
if(BASALT_OFFLOAD_TO_GPUS)
  target_compile_definitions(basalt_openmp PRIVATE BASALT_OFFLOAD_TO_GPUS)
else()
  # x86 devices are for testing, and this builds three times as fast.
  target_compile_options(basalt_openmp PRIVATE -O1)
endif()
