# Keeps every test under `directory` from following the user's tuning files.
function(basalt_isolate_tests directory)
  get_directory_property(tests DIRECTORY ${directory} TESTS)
  set_property(TEST ${tests} DIRECTORY ${directory} APPEND PROPERTY
    ENVIRONMENT_MODIFICATION BASALT_TUNING_DIR=set:/dev/null)
  get_directory_property(subdirectories DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    basalt_isolate_tests(${subdirectory})
  endforeach()
endfunction()

basalt_isolate_tests(${PROJECT_SOURCE_DIR})
