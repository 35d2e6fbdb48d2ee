target_sources(basalt PRIVATE file.cpp store.cpp syntax.cpp tuned_rules.cpp)
set_source_files_properties(file.cpp TARGET_DIRECTORY basalt PROPERTIES
  COMPILE_DEFINITIONS BASALT_RELEASE="${PROJECT_VERSION}")

# The tuning files that every build has, as paths from the project's root.
set(shipped_tables src/tuning/tables/avx2.tuning src/tuning/tables/avx512.tuning src/tuning/tables/hopper.tuning)

# Each built-in table becomes a name and a string. The first that serves a device is used.
set(entries "")
foreach(table IN LISTS BASALT_TUNING_TABLES shipped_tables)
  cmake_path(ABSOLUTE_PATH table BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
  cmake_path(GET table STEM LAST_ONLY name)
  string(HEX "${name}" name)
  file(READ ${table} text HEX)
  string(REGEX REPLACE "[0-9a-f][0-9a-f]" "\\\\x\\0" entry "{\"${name}\", \"${text}\"},\n")
  string(APPEND entries "${entry}")
endforeach()
file(CONFIGURE OUTPUT built_in_tables.inc CONTENT "@entries@" @ONLY)
set_source_files_properties(store.cpp TARGET_DIRECTORY basalt PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
