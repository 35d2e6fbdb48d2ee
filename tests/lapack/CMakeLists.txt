add_executable(basalt-lapack-tests contract_test.c)
target_link_libraries(basalt-lapack-tests PRIVATE basalt::lapack basalt_warnings m)
add_test(NAME lapack-contract COMMAND basalt-lapack-tests)

# A sanitized library cannot be preloaded into a program that is not.
if(is_sanitized)
  return()
endif()
set(judge ${CMAKE_CURRENT_SOURCE_DIR}/judge.sh $<TARGET_FILE:basalt_lapack>)
add_test(NAME lapack-batched COMMAND ${judge} batched full s d c z)
set_tests_properties(lapack-batched PROPERTIES SKIP_RETURN_CODE 77)
if(BASALT_HAS_TILE)
  add_test(NAME lapack-tiled COMMAND ${judge} tiled short s z)
  set_tests_properties(lapack-tiled PROPERTIES
    SKIP_RETURN_CODE 77 RUN_SERIAL ON ENVIRONMENT_MODIFICATION "${starpu_environment}")
endif()
