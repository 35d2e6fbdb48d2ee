add_library(basalt SHARED
  core/queue.cpp core/workspace.cpp
  tuning/table.cpp tuning/cpu_rules.cpp tuning/gpu_rules.cpp
  tuning/structured_band_rules.cpp
  tuning/cpu_blas_rules.cpp tuning/gpu_blas_rules.cpp tuning/cpu_dense_rules.cpp tuning/gpu_dense_rules.cpp
  batch/band.cpp batch/blas.cpp batch/blas_request.cpp batch/check.cpp batch/dense.cpp
  batch/dense_request.cpp batch/devices.cpp batch/grouped.cpp batch/tridiagonal.cpp batch/variants.cpp batch/varied.cpp
  batch/composed/band.cpp batch/composed/cholesky.cpp batch/composed/composer.cpp batch/composed/lu.cpp
  batch/composed/qr.cpp)
add_library(basalt::basalt ALIAS basalt)
# The public headers are C++20, so that nvcc can compile callers.
target_compile_features(basalt INTERFACE cxx_std_20)
target_include_directories(basalt PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(basalt PRIVATE $<BUILD_INTERFACE:basalt_internal> fmt::fmt)
basalt_precompile_headers(basalt fmt/format.h)
set_target_properties(basalt PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

add_subdirectory(c_api)
add_subdirectory(cpu)
add_subdirectory(fortran)
add_subdirectory(gpu)
add_subdirectory(ompblas)
add_subdirectory(openmp)
add_subdirectory(sundials)
add_subdirectory(tuning)
if(BASALT_HAS_TILE)
  add_subdirectory(tile)
endif()
add_subdirectory(lapack)
