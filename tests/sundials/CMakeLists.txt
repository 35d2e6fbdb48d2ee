add_executable(basalt-sundials-tests sundials_test.c)
target_link_libraries(basalt-sundials-tests PRIVATE basalt_cvode basalt_warnings m)
add_test(NAME sundials COMMAND basalt-sundials-tests)

if(BASALT_PROGRAMS)
  # Sanitizers are slow, so they get fewer cells.
  add_test(NAME sundials-cvode COMMAND basalt-stiff-cells $<IF:$<BOOL:${is_sanitized}>,100,10000>)
  set_tests_properties(sundials-cvode PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endif()
