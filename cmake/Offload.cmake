# Finds clang for OpenMP offload, and sets BASALT_OFFLOAD_ARCHITECTURES: empty, x86_64, or a list of GPUs.
set(BASALT_OFFLOAD_ARCHITECTURES "")
set(BASALT_OFFLOAD_TO_GPUS OFF)
if(BASALT_OFFLOAD)
  find_program(BASALT_CLANG clang++-19 DOC "The clang 19 that builds the offload library")
endif()
if(BASALT_OFFLOAD AND BASALT_CLANG)
  file(REAL_PATH ${BASALT_CLANG} clang_path)
  cmake_path(GET clang_path PARENT_PATH clang_bin)
  find_program(BASALT_OFFLOAD_LINKER clang-linker-wrapper HINTS ${clang_bin} NO_DEFAULT_PATH)
  find_library(BASALT_OMPTARGET omptarget HINTS ${clang_bin}/../lib NO_DEFAULT_PATH
               PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu)
endif()

if(BASALT_OFFLOAD STREQUAL "AUTO")
  if(BASALT_OFFLOAD_LINKER AND BASALT_OMPTARGET AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set(BASALT_OFFLOAD_ARCHITECTURES x86_64)
  endif()
elseif(BASALT_OFFLOAD)
  if(NOT BASALT_OFFLOAD MATCHES "^(x86_64|sm_[0-9]+(;sm_[0-9]+)*|gfx[0-9a-f]+)$")
    message(FATAL_ERROR "BASALT_OFFLOAD = ${BASALT_OFFLOAD}, but must be AUTO, OFF, x86_64, or GPUs such as sm_90")
  endif()
  if(NOT BASALT_OFFLOAD_LINKER OR NOT BASALT_OMPTARGET)
    message(FATAL_ERROR "BASALT_OFFLOAD needs clang 19 with clang-linker-wrapper and libomptarget; "
                        "on Debian and Ubuntu, install clang-19, clang-tools-19 and libomp-19-dev")
  endif()
  set(BASALT_OFFLOAD_ARCHITECTURES ${BASALT_OFFLOAD})
endif()

if(NOT BASALT_OFFLOAD_ARCHITECTURES)
  message(STATUS "Basalt: building without OpenMP offload")
  return()
endif()
message(STATUS "Basalt: building OpenMP offload for ${BASALT_OFFLOAD_ARCHITECTURES}")

if(BASALT_OFFLOAD_ARCHITECTURES STREQUAL "x86_64")
  set(offload_flags -fopenmp-targets=x86_64-pc-linux-gnu)
else()
  set(BASALT_OFFLOAD_TO_GPUS ON)
  list(TRANSFORM BASALT_OFFLOAD_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE offload_flags)
  # With these, the device's runtime compiles away and leaves plain kernels.
  list(APPEND offload_flags -foffload-lto -fopenmp-assume-no-thread-state -fopenmp-assume-no-nested-parallelism)
  # The GPU wrapper that clang 19 has for <complex> is not valid C++20, and the kernels need no wrappers.
  list(APPEND offload_flags -nogpuinc)
endif()

if(BASALT_OFFLOAD_ARCHITECTURES MATCHES "^sm_")
  set(BASALT_OFFLOAD_CUDA_PATH /usr/local/cuda CACHE PATH "The CUDA 12 whose ptxas assembles the offload kernels")
  execute_process(COMMAND ${BASALT_OFFLOAD_CUDA_PATH}/bin/ptxas --version OUTPUT_VARIABLE ptxas_version)
  if(NOT ptxas_version MATCHES "release 1[12]\\.")
    message(FATAL_ERROR "clang 19 cannot load what CUDA 13's ptxas makes, and ${BASALT_OFFLOAD_CUDA_PATH} has no "
                        "older one. Set BASALT_OFFLOAD_CUDA_PATH, or run scripts/build-offload.")
  endif()
  list(APPEND offload_flags --cuda-path=${BASALT_OFFLOAD_CUDA_PATH} -Wno-unknown-cuda-version)
endif()

# Left alone, clang takes the C++ library of the distribution's GCC, which may be older than the project's.
set(clang_flags -fopenmp)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET libgcc PARENT_PATH gcc_directory)
  list(APPEND clang_flags --gcc-install-dir=${gcc_directory})
endif()

# Has clang compile and link a target, with LLVM's OpenMP and, unless HOST_ONLY is given, with offload.
function(basalt_build_with_clang target)
  set(launcher ${PROJECT_SOURCE_DIR}/cmake/use-compiler.sh ${BASALT_CLANG} ${clang_flags})
  if(NOT "HOST_ONLY" IN_LIST ARGN)
    list(APPEND launcher ${offload_flags})
    # libomp has an omp_get_num_devices too, which may pass the question on to GCC's runtime.
    target_link_libraries(${target} PRIVATE ${BASALT_OMPTARGET})
  endif()
  set_target_properties(${target} PROPERTIES
    CXX_COMPILER_LAUNCHER "${launcher};--" CXX_LINKER_LAUNCHER "${launcher};--" INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()
