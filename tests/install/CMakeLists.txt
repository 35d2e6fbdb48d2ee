include(GNUInstallDirs)

# Consumers are built as Basalt was, which matters under sanitizers.
set(toolchain "CMAKE_COMMAND=${CMAKE_COMMAND}" "CPACK_COMMAND=${CMAKE_CPACK_COMMAND}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
  "CC=${CMAKE_C_COMPILER}" "CFLAGS=${CMAKE_C_FLAGS}" "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}")

# The other arguments follow the build folder.
function(basalt_add_install_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${PROJECT_BINARY_DIR} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT "${toolchain}" ENVIRONMENT_MODIFICATION "${starpu_environment}")
endfunction()

basalt_add_install_test(install install.sh ${CMAKE_INSTALL_LIBDIR} $<BOOL:${BASALT_PROGRAMS}>)
if(BASALT_OFFLOAD_ARCHITECTURES STREQUAL "x86_64")
  set_property(TEST install APPEND PROPERTY ENVIRONMENT BASALT_REQUIRE_OPENMP=1)
endif()
if(is_sanitized)
  return()
endif()

find_program(BASALT_GFORTRAN gfortran)
if(BASALT_GFORTRAN)
  set_property(TEST install APPEND PROPERTY ENVIRONMENT FC=${BASALT_GFORTRAN})
endif()
basalt_add_install_test(install-deb deb.sh)
# Both have CMake's install script write into the build folder.
set_tests_properties(install install-deb PROPERTIES RESOURCE_LOCK install_script)
basalt_add_install_test(install-fetch fetch.sh)
if(BASALT_PYTHON)
  basalt_add_install_test(install-python python.sh $<TARGET_PROPERTY:basalt-python,INTERPRETER> $<BOOL:${BASALT_HAS_TILE}>)
endif()

foreach(library IN ITEMS basalt basalt_ompblas basalt_sundials basalt_tile basalt_tile_mpi)
  list(APPEND libraries $<$<TARGET_EXISTS:${library}>:$<TARGET_FILE:${library}>>)
endforeach()
add_test(NAME exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh ${libraries} COMMAND_EXPAND_LISTS)
