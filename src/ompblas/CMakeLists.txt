add_library(basalt_ompblas SHARED lane.cpp routines.cpp)
add_library(basalt::ompblas ALIAS basalt_ompblas)
# Callers need no more than C++17, so Basalt's own interface stays private.
target_compile_features(basalt_ompblas INTERFACE cxx_std_17)
target_include_directories(basalt_ompblas PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(basalt_ompblas PRIVATE basalt $<BUILD_INTERFACE:basalt_internal> fmt::fmt)
set_target_properties(basalt_ompblas PROPERTIES
  EXPORT_NAME ompblas VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH "$ORIGIN")

if(BASALT_HAS_CUDA)
  target_sources(basalt_ompblas PRIVATE cuda_lane.cpp)
  target_link_libraries(basalt_ompblas PRIVATE CUDA::cudart_static)
else()
  target_sources(basalt_ompblas PRIVATE without_cuda.cpp)
endif()
