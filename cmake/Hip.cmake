# Enables the HIP language if BASALT_HIP asks for it.
if(NOT BASALT_HIP)
  return()
endif()

set(CMAKE_HIP_ARCHITECTURES gfx90a CACHE STRING "AMD GPUs to compile for")
if(NOT CMAKE_HIP_ARCHITECTURES MATCHES "^gfx9[0-9a-f]+(;gfx9[0-9a-f]+)*$")
  message(FATAL_ERROR "CMAKE_HIP_ARCHITECTURES = ${CMAKE_HIP_ARCHITECTURES}, but must list GPUs whose wavefronts "
                      "have 64 lanes, such as gfx90a")
endif()

# CMake wants the clang behind hipcc, which on Debian also needs hipcc's flags to find the rest of ROCm.
if(NOT DEFINED CMAKE_HIP_COMPILER AND NOT DEFINED ENV{HIPCXX})
  find_program(BASALT_HIPCC hipcc PATHS /opt/rocm/bin REQUIRED)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env HIPCC_VERBOSE=1 ${BASALT_HIPCC} --offload-arch=gfx90a
                          -fsyntax-only -x hip /dev/null
                  OUTPUT_VARIABLE hipcc_command COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\"" "" hipcc_command "${hipcc_command}")
  string(REGEX MATCH "hipcc-cmd: ([^ ]+)" found "${hipcc_command}")
  set(CMAKE_HIP_COMPILER ${CMAKE_MATCH_1} CACHE FILEPATH "The clang that compiles HIP")
  string(REGEX MATCHALL "--(hip-version|rocm-path|hip-device-lib-path)=[^ ]+" rocm_flags "${hipcc_command}")
  list(JOIN rocm_flags " " CMAKE_HIP_FLAGS_INIT)
endif()
# Enabling clang would put its forms of these, which all languages share, in place of GCC's.
set(pch_prologue "${CMAKE_PCH_PROLOGUE}")
set(pch_extension "${CMAKE_PCH_EXTENSION}")
enable_language(HIP)
set(CMAKE_PCH_PROLOGUE "${pch_prologue}")
set(CMAKE_PCH_EXTENSION "${pch_extension}")
# ROCm 5's package `hip` is too old for CMake 4 to load.
find_library(BASALT_HIP_LIBRARY amdhip64 HINTS ${CMAKE_HIP_COMPILER_ROCM_LIB} REQUIRED)
add_library(basalt_hip_runtime INTERFACE IMPORTED)
target_compile_definitions(basalt_hip_runtime INTERFACE __HIP_PLATFORM_AMD__)
target_include_directories(basalt_hip_runtime INTERFACE ${CMAKE_HIP_COMPILER_ROCM_ROOT}/include)
target_link_libraries(basalt_hip_runtime INTERFACE ${BASALT_HIP_LIBRARY})
# clang's folders would put an older C++ library ahead of the project's.
set(CMAKE_HIP_IMPLICIT_LINK_DIRECTORIES "")
# As for nvcc, which compiles the same text.
set(CMAKE_HIP_STANDARD 20)
set(CMAKE_HIP_STANDARD_REQUIRED ON)
set(CMAKE_HIP_VISIBILITY_PRESET hidden)
message(STATUS "Basalt: building with HIP for ${CMAKE_HIP_ARCHITECTURES}")
