find_package(nlohmann_json 3.9 REQUIRED)

add_executable(basalt-cli-tests
  scratch.cpp data_test.cpp output_test.cpp program_test.cpp reader_test.cpp solve_test.cpp tune_test.cpp
  tuning_file_test.cpp)
if(BASALT_HAS_TILE)
  target_sources(basalt-cli-tests PRIVATE tiled_test.cpp)
endif()
add_dependencies(basalt-cli-tests basalt-cli)
target_link_libraries(basalt-cli-tests PRIVATE basalt_cli_parts nlohmann_json::nlohmann_json GTest::gtest_main)
target_compile_definitions(basalt-cli-tests PRIVATE BASALT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
target_compile_options(basalt-cli-tests PRIVATE -O0)
basalt_precompile_headers(basalt-cli-tests fmt/format.h gtest/gtest.h nlohmann/json.hpp)

set(left_out RealData.*)
if(is_sanitized)
  # Its matrices of order 1,024 would take minutes.
  string(APPEND left_out :Tiled.TheTunerWrites*)
endif()
add_test(NAME cli COMMAND basalt-cli-tests --gtest_brief=1 --gtest_filter=-${left_out})
add_test(NAME cli-real-data COMMAND basalt-cli-tests --gtest_filter=RealData.*)
set_tests_properties(cli cli-real-data PROPERTIES ENVIRONMENT_MODIFICATION "${starpu_environment}")
set_tests_properties(cli-real-data PROPERTIES SKIP_REGULAR_EXPRESSION "the test matrices are not in")

# Only Clang can link these.
add_executable(basalt-fuzz-reader EXCLUDE_FROM_ALL fuzz_reader.cpp)
# The library does not export its reader of tuning files.
add_executable(basalt-fuzz-tuning EXCLUDE_FROM_ALL fuzz_tuning.cpp
  ${PROJECT_SOURCE_DIR}/src/tuning/syntax.cpp ${PROJECT_SOURCE_DIR}/src/tuning/tuned_rules.cpp)
foreach(fuzzer basalt-fuzz-reader basalt-fuzz-tuning)
  target_link_libraries(${fuzzer} PRIVATE basalt_cli_parts basalt_internal)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
