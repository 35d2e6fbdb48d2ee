find_package(GTest 1.12 REQUIRED)
find_package(LAPACK REQUIRED)
find_library(BASALT_LAPACKE_LIBRARY lapacke REQUIRED)

add_subdirectory(emulator)

# support/ serves every family of routines. A family's folder has its generators, oracle and tests.
add_executable(basalt-tests
  support/device_arrays.cpp support/fixture.cpp support/matrix.cpp
  band/fixture.cpp band/generators.cpp band/job.cpp band/lapack.cpp band/oracle.cpp
  band/pivots_test.cpp band/shapes_test.cpp)
target_link_libraries(basalt-tests PRIVATE
  basalt::basalt basalt_emulator basalt_warnings fmt::fmt GTest::gtest_main OpenMP::OpenMP_CXX
  ${BASALT_LAPACKE_LIBRARY} LAPACK::LAPACK)
# The tests proper only choose cases, and compile much faster unoptimised.
get_target_property(test_sources basalt-tests SOURCES)
list(FILTER test_sources INCLUDE REGEX "_test\\.cpp$")
set_source_files_properties(${test_sources} PROPERTIES COMPILE_OPTIONS -O0)

foreach(backend cpu emulated32 emulated64 cuda)
  add_test(NAME ${backend} COMMAND basalt-tests --gtest_brief=1 --gtest_filter=*/${backend}_*)
endforeach()

if(BASALT_PROGRAMS)
  add_subdirectory(cli)
endif()
