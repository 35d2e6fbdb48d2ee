# Bad arguments go to the xerbla of the program, or else to that of the system's BLAS.
find_package(BLAS QUIET)
if(NOT BLAS_FOUND)
  return()
endif()

add_library(basalt_lapack SHARED route.cpp symbols.cpp)
add_library(basalt::lapack ALIAS basalt_lapack)
target_link_libraries(basalt_lapack PRIVATE basalt $<BUILD_INTERFACE:basalt_internal> fmt::fmt ${BLAS_LIBRARIES})
target_link_options(basalt_lapack PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(basalt_lapack PROPERTIES
  EXPORT_NAME lapack VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH "$ORIGIN")
if(BASALT_HAS_TILE)
  target_compile_definitions(basalt_lapack PRIVATE BASALT_HAS_TILE)
  target_link_libraries(basalt_lapack PRIVATE basalt_tile)
endif()
