add_executable(basalt-tile-tests
  fixture.cpp blas_test.cpp one_call_test.cpp qr_test.cpp runtime_test.cpp solves_test.cpp)
target_link_libraries(basalt-tile-tests PRIVATE basalt::tile basalt_test_support GTest::gtest_main ${CMAKE_DL_LIBS})
target_compile_options(basalt-tile-tests PRIVATE -O0)
basalt_precompile_headers(basalt-tile-tests fmt/format.h future gtest/gtest.h)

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
  set(filter TileRuntime.*:*/z-*VeryTall*)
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
# Idle workers spin.
set_tests_properties(${names} PROPERTIES RUN_SERIAL ON TIMEOUT 600 ENVIRONMENT_MODIFICATION "${starpu_environment}")
