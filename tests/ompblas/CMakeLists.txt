# Dispatch comes first, to see which libraries the first calls load.
add_library(basalt_ompblas_cases OBJECT dispatch_test.cpp contract_test.cpp)
target_link_libraries(basalt_ompblas_cases PRIVATE basalt::basalt basalt_warnings GTest::gtest)
target_compile_definitions(basalt_ompblas_cases PRIVATE BASALT_HAS_CUDA=$<BOOL:${BASALT_HAS_CUDA}>)
target_compile_options(basalt_ompblas_cases PRIVATE -O0)

# The same tests from another kind of caller, compiled as QMCPACK is.
function(basalt_add_caller name)
  set(target basalt-ompblas-${name}-tests)
  add_executable(${target} caller.cpp $<TARGET_OBJECTS:basalt_ompblas_cases>)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
  target_compile_options(${target} PRIVATE -O0 -ffast-math)
  target_link_libraries(${target} PRIVATE
    basalt::ompblas $<LINK_ONLY:basalt::basalt> basalt_warnings GTest::gtest_main ${ARGN})
  add_test(NAME ompblas-${name} COMMAND ${target} --gtest_brief=1)
  set_tests_properties(ompblas-${name} PROPERTIES
    ENVIRONMENT_MODIFICATION "OMP_WAIT_POLICY=set:passive;OMP_TARGET_OFFLOAD=unset:;${require_openmp}")
  if(TARGET basalt_openmp)
    add_dependencies(${target} basalt_openmp)
  endif()
endfunction()

basalt_add_caller(serial)
basalt_add_caller(openmp OpenMP::OpenMP_CXX)
if(TARGET basalt_openmp)
  basalt_add_caller(clang)
  basalt_build_with_clang(basalt-ompblas-clang-tests HOST_ONLY)
  basalt_add_caller(offload)
  basalt_build_with_clang(basalt-ompblas-offload-tests)
  target_compile_definitions(basalt-ompblas-offload-tests PRIVATE CALLER_OFFLOADS)

  add_test(NAME ompblas-offload-disabled COMMAND basalt-ompblas-offload-tests --gtest_filter=*GetsTheCpu)
  set_tests_properties(ompblas-offload-disabled PROPERTIES ENVIRONMENT OMP_TARGET_OFFLOAD=DISABLED)
endif()
