if(NOT BASALT_HIP)
  target_sources(basalt PRIVATE ../without_hip.cpp)
  return()
endif()

basalt_merge_if_minimal(kernel_sources)
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE HIP)
list(JOIN CMAKE_HIP_ARCHITECTURES , architectures)

add_library(basalt_hip OBJECT backend.cpp ${kernel_sources})
target_compile_definitions(basalt_hip PRIVATE BASALT_TARGET=hip_target BASALT_GPU_PLATFORM="gpu/hip/platform.cuh"
                                              BASALT_HIP_ARCHITECTURES="${architectures}")
# A loop that the compiler declines to unroll is slower, but right.
target_compile_options(basalt_hip PRIVATE $<$<COMPILE_LANGUAGE:HIP>:-fno-fast-math -Wno-pass-failed>)
target_link_libraries(basalt_hip PRIVATE basalt_internal fmt::fmt basalt_hip_runtime)
target_sources(basalt PRIVATE $<TARGET_OBJECTS:basalt_hip>)
target_link_libraries(basalt PRIVATE ${BASALT_HIP_LIBRARY})
set_target_properties(basalt PROPERTIES LINKER_LANGUAGE CXX INSTALL_RPATH_USE_LINK_PATH ON)
