find_package(GTest 1.12 REQUIRED)

add_executable(basalt-bench-tests tuner_test.cpp workload_test.cpp)
target_link_libraries(basalt-bench-tests PRIVATE basalt_tuner GTest::gtest_main)
target_compile_options(basalt-bench-tests PRIVATE -O0)

add_test(NAME bench_checks COMMAND basalt-bench-tests --gtest_brief=1)
add_test(NAME bench_program COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/program.sh $<TARGET_FILE:basalt-bench> ${BASALT_HAS_TILE})
set_tests_properties(bench_program PROPERTIES ENVIRONMENT_MODIFICATION "${starpu_environment}")
