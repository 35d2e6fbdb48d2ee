if(NOT BASALT_SUNDIALS)
  return()
endif()
# Debian's CMake package for SUNDIALS also wants MPI, PETSc and hypre.
find_path(BASALT_SUNDIALS_INCLUDE_DIR sundials/sundials_context.h)
find_library(BASALT_SUNDIALS_LIBRARY NAMES sundials_core sundials_generic NAMES_PER_DIR)
if(NOT BASALT_SUNDIALS_INCLUDE_DIR OR NOT BASALT_SUNDIALS_LIBRARY)
  if(NOT BASALT_SUNDIALS STREQUAL "AUTO")
    message(FATAL_ERROR "BASALT_SUNDIALS is on, but there is no SUNDIALS 6.4 or later")
  endif()
  message(STATUS "Basalt: building without the SUNDIALS solver")
  return()
endif()

add_library(basalt_sundials SHARED matrix.cpp solver.cpp)
add_library(basalt::sundials ALIAS basalt_sundials)
target_include_directories(basalt_sundials SYSTEM PUBLIC ${BASALT_SUNDIALS_INCLUDE_DIR})
target_link_libraries(basalt_sundials PUBLIC basalt::basalt ${BASALT_SUNDIALS_LIBRARY}
  PRIVATE $<BUILD_INTERFACE:basalt_internal> fmt::fmt)
set_target_properties(basalt_sundials PROPERTIES
  EXPORT_NAME sundials VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)

if(BASALT_PROGRAMS OR BASALT_TESTS)
  add_library(basalt_cvode INTERFACE)
  find_library(BASALT_CVODE_LIBRARY sundials_cvode REQUIRED)
  target_link_libraries(basalt_cvode INTERFACE basalt::sundials ${BASALT_CVODE_LIBRARY})
endif()
