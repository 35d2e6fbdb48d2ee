include(GNUInstallDirs)

add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh
  ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR} $<BOOL:${BASALT_PROGRAMS}>)

# As a subproject, Basalt must not look for what only its programs and tests need.
set(unwanted Boost CLI11 GTest LAPACK nlohmann_json)
list(TRANSFORM unwanted REPLACE ".+" "-DCMAKE_DISABLE_FIND_PACKAGE_\\0=ON")
add_test(NAME subproject COMMAND ${CMAKE_COMMAND} --fresh -Wno-unused-cli
  -S ${CMAKE_CURRENT_SOURCE_DIR}/consumer -B ${CMAKE_CURRENT_BINARY_DIR}/subproject
  -DLANGUAGE=CXX -DSOURCE=${PROJECT_SOURCE_DIR}/examples/first_solve.cpp
  -DBASALT_TREE=${PROJECT_SOURCE_DIR} -DBASALT_CUDA=OFF ${unwanted})

# Consumers are built as Basalt was, which matters under sanitizers.
set(toolchain "CMAKE_COMMAND=${CMAKE_COMMAND}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
  "CC=${CMAKE_C_COMPILER}" "CFLAGS=${CMAKE_C_FLAGS}" "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}")
set_tests_properties(install subproject PROPERTIES ENVIRONMENT "${toolchain}")
set_tests_properties(install PROPERTIES ENVIRONMENT_MODIFICATION "${starpu_environment}")
if(BASALT_OFFLOAD_ARCHITECTURES STREQUAL "x86_64")
  set_property(TEST install APPEND PROPERTY ENVIRONMENT BASALT_REQUIRE_OPENMP=1)
endif()
