find_package(Threads REQUIRED)

add_executable(basalt-c-tests blas_test.c c_api_test.c dense_test.c structured_test.c support.c tuning_test.c)
target_link_libraries(basalt-c-tests PRIVATE basalt::basalt basalt_warnings Threads::Threads m)

foreach(device cpu cuda hip openmp)
  add_test(NAME c-api-${device} COMMAND basalt-c-tests ${device})
  # One call asks for more memory than there is, on which AddressSanitizer would otherwise abort.
  set_tests_properties(c-api-${device} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT_MODIFICATION ASAN_OPTIONS=string_append::allocator_may_return_null=1)
endforeach()
