find_package(nlohmann_json 3.9 REQUIRED)

# These run on one rank and on several.
add_library(basalt_tile_cases OBJECT fixture.cpp blas_test.cpp one_call_test.cpp qr_test.cpp solves_test.cpp)
target_link_libraries(basalt_tile_cases PUBLIC basalt::tile basalt_test_support GTest::gtest)
# The programs can share its precompiled header only if they too are compiled for a library.
target_compile_options(basalt_tile_cases PUBLIC -O0 -fPIC)
basalt_precompile_headers(basalt_tile_cases fmt/format.h future gtest/gtest.h)

function(basalt_add_tile_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE basalt_tile_cases)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM basalt_tile_cases)
  endif()
endfunction()

basalt_add_tile_tests(basalt-tile-tests out_of_core_test.cpp profile_test.cpp runtime_test.cpp tuning_test.cpp)
target_link_libraries(basalt-tile-tests PRIVATE nlohmann_json::nlohmann_json GTest::gtest_main ${CMAKE_DL_LIBS})

# AddressSanitizer holds on to freed memory.
if(BASALT_PROGRAMS AND NOT is_sanitized)
  add_test(NAME tile-flat-memory
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/flat_memory.sh $<TARGET_FILE:basalt-gaussian-process>)
  list(APPEND names tile-flat-memory)
endif()

# "default" leaves the choice to Basalt.
set(schedulers default)
set(filter *)
if(is_sanitized)
  set(filter TileRuntime.*:TileProfile.*:*Disk*:*/z-*VeryTall*)
else()
  list(APPEND schedulers eager lws dmdas)
endif()
foreach(scheduler ${schedulers})
  add_test(NAME tile-${scheduler} COMMAND basalt-tile-tests --gtest_brief=1 --gtest_filter=${filter})
  list(APPEND names tile-${scheduler})
  if(NOT scheduler STREQUAL "default")
    set_tests_properties(tile-${scheduler} PROPERTIES ENVIRONMENT STARPU_SCHED=${scheduler})
  endif()
endforeach()
# More workers than a small machine has cores, since trees and shared sums depend on their number.
set_property(TEST tile-default APPEND PROPERTY ENVIRONMENT STARPU_NCPU=3 STARPU_WORKERS_NOBIND=1)

if(BASALT_HAS_MPI)
  basalt_add_tile_tests(basalt-rank-tests rank_main.cpp ranks_test.cpp)
  target_link_libraries(basalt-rank-tests PRIVATE basalt::tile_mpi)
  # Each number of ranks takes the algorithms in another precision.
  set(counts 1 2 3 4)
  set(precisions s d z c)
  if(is_sanitized)
    set(counts 3)
    set(precisions none)
  endif()
  foreach(ranks precision IN ZIP_LISTS counts precisions)
    add_test(NAME tile-ranks-${ranks}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on_ranks.sh ${ranks} $<TARGET_FILE:basalt-rank-tests> --gtest_brief=1
                     --gtest_filter=TileRanks.*:*/${precision}-*OneCall*)
    list(APPEND names tile-ranks-${ranks})
  endforeach()
  if(BASALT_PROGRAMS AND NOT is_sanitized)
    add_test(NAME tile-jobs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/jobs.sh $<TARGET_FILE:basalt-rank-tests> $<TARGET_FILE:basalt-cli>)
    list(APPEND names tile-jobs)
  endif()
endif()
if(BASALT_HAS_SIMULATION AND BASALT_PROGRAMS AND NOT is_sanitized)
  add_test(NAME tile-simulation COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/simulation.sh $<TARGET_FILE:basalt-simulate>)
  list(APPEND names tile-simulation)
endif()

# Idle workers spin.
set_tests_properties(${names} PROPERTIES RUN_SERIAL ON TIMEOUT 600 ENVIRONMENT_MODIFICATION "${starpu_environment}")
