# basalt_warnings is for every target of the project; basalt_internal for those that compile src/.
add_library(basalt_warnings INTERFACE)
target_compile_options(basalt_warnings INTERFACE $<$<COMPILE_LANGUAGE:C,CXX>:-Wall -Wextra -Wpedantic>)

add_library(basalt_internal INTERFACE)
target_link_libraries(basalt_internal INTERFACE basalt_warnings)
target_include_directories(basalt_internal INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
# A parent project's -ffast-math must not reach the kernels.
target_compile_options(basalt_internal INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math -ffp-contract=fast>)
# On Arm, GCC otherwise notes each vector argument whose passing changed in GCC 10. None crosses the library's edge.
target_compile_options(basalt_internal INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-psabi>)
if(BASALT_KERNELS STREQUAL "minimal")
  target_compile_definitions(basalt_internal INTERFACE BASALT_MINIMAL_KERNELS)
endif()

string(REGEX MATCH "-fsanitize" is_sanitized "${CMAKE_CXX_FLAGS}")

# Parsing the standard library is most of the time that a small source takes. The other arguments are more headers.
function(basalt_precompile_headers target)
  set(headers algorithm array complex functional memory optional span string vector ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
