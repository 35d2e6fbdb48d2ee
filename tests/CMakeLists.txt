find_package(GTest 1.12 REQUIRED)
find_package(LAPACK REQUIRED)
find_library(BASALT_LAPACKE_LIBRARY lapacke REQUIRED)

add_subdirectory(emulator)

# Matrices, and LAPACK as an oracle.
add_library(basalt_test_support STATIC dense/lapack.cpp support/matrix.cpp)
target_include_directories(basalt_test_support PUBLIC .)
target_link_libraries(basalt_test_support PUBLIC
  basalt::basalt basalt_warnings fmt::fmt ${BASALT_LAPACKE_LIBRARY} LAPACK::LAPACK)

# These only choose cases, and compile much faster without optimisation or sanitizers.
add_library(basalt_test_cases OBJECT
  core/buffer_test.cpp core/queue_test.cpp
  emulator/machine_test.cpp openmp/queue_test.cpp
  band/failures_test.cpp band/isolation_test.cpp band/misuse_test.cpp
  band/offsets_test.cpp band/pivots_test.cpp band/scales_test.cpp band/shapes_test.cpp band/smoke_test.cpp
  blas/host_test.cpp blas/limits_test.cpp blas/misuse_test.cpp blas/scalars_test.cpp blas/shapes_test.cpp
  blas/smoke_test.cpp blas/values_test.cpp blas/views_test.cpp
  dense/failures_test.cpp dense/isolation_test.cpp dense/limits_test.cpp dense/misuse_test.cpp
  dense/shapes_test.cpp dense/smoke_test.cpp dense/values_test.cpp
  stress/exhaustion_test.cpp stress/stress_test.cpp
  structured/cholesky_test.cpp structured/tridiagonal_test.cpp structured/varied_test.cpp)
target_include_directories(basalt_test_cases PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(basalt_test_cases PUBLIC
  basalt_emulator basalt_test_support GTest::gtest OpenMP::OpenMP_CXX)
target_compile_options(basalt_test_cases PRIVATE -O0 -fno-sanitize=all)
basalt_precompile_headers(basalt_test_cases fmt/format.h gtest/gtest.h)
if(BASALT_HAS_CUDA)
  target_sources(basalt_test_cases PRIVATE cuda/blas_test.cpp cuda/dense_test.cpp cuda/runtime_test.cpp)
  target_link_libraries(basalt_test_cases PUBLIC CUDA::cudart_static)
endif()

# support/ serves every family of routines. A family's folder has its generators, oracle and tests.
add_executable(basalt-tests
  support/device_arrays.cpp support/far_arrays.cpp support/fixture.cpp support/main.cpp
  band/fixture.cpp band/generators.cpp band/job.cpp band/lapack.cpp band/oracle.cpp band/limits_test.cpp
  blas/fixture.cpp blas/job.cpp blas/operation.cpp blas/oracle.cpp
  dense/fixture.cpp dense/job.cpp dense/oracle.cpp dense/system.cpp structured/support.cpp)
target_link_libraries(basalt-tests PRIVATE basalt_test_cases)
basalt_precompile_headers(basalt-tests fmt/format.h gtest/gtest.h)

# Runs the tests that match FILTER in one process.
function(basalt_add_run name)
  cmake_parse_arguments(PARSE_ARGV 1 run "" FILTER "ENVIRONMENT;UNDER")
  add_test(NAME ${name} COMMAND ${run_UNDER} $<TARGET_FILE:basalt-tests> --gtest_brief=1 --gtest_filter=${run_FILTER})
  # Threads that spin while idle would starve the runs beside them.
  list(APPEND run_ENVIRONMENT OMP_WAIT_POLICY=set:passive OPENBLAS_NUM_THREADS=set:1)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT_MODIFICATION "${run_ENVIRONMENT}")
endfunction()

# Runs a back end's tests. Sanitizers are slow, so they get the smoke tests and only the given precisions.
function(basalt_add_backend_run name backend sanitized_precisions)
  set(filter */${backend}_*)
  if(is_sanitized)
    list(TRANSFORM sanitized_precisions PREPEND */${backend}_)
    string(JOIN : filter *Smoke*/${backend}_* ${sanitized_precisions})
  endif()
  basalt_add_run(${name} FILTER ${filter} ${ARGN})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  basalt_add_backend_run(cpu-baseline cpu c ENVIRONMENT BASALT_ISA=set:baseline)
  basalt_add_backend_run(cpu-avx2 cpu "s;z" ENVIRONMENT BASALT_ISA=set:avx2)
  basalt_add_backend_run(cpu-avx512 cpu "d;c" ENVIRONMENT BASALT_ISA=set:avx512)
  # Shows that no AVX code is reached on a processor that has none. Sanitizers do not run under qemu.
  find_program(BASALT_QEMU qemu-x86_64)
  if(BASALT_QEMU AND NOT is_sanitized)
    basalt_add_run(cpu-nehalem FILTER *Smoke*/cpu_* UNDER ${BASALT_QEMU} -cpu Nehalem
                   ENVIRONMENT BASALT_ISA=unset: OPENBLAS_CORETYPE=unset:)
  endif()
else()
  basalt_add_run(cpu FILTER */cpu_*)
endif()
basalt_add_run(emulator FILTER Emulator.*)
basalt_add_backend_run(emulated32 emulated32 c)
if(TARGET basalt_emulated64)
  basalt_add_run(emulated64 FILTER */emulated64_*)
  set_property(SOURCE support/fixture.cpp PROPERTY COMPILE_DEFINITIONS BASALT_EMULATES_64)
endif()
basalt_add_run(cuda FILTER */cuda_*)
# One of these takes all of the GPU's memory.
set_tests_properties(cuda PROPERTIES RUN_SERIAL ON)
if(BASALT_HIP)
  basalt_add_run(hip FILTER */hip_*)
endif()
if(TARGET basalt_openmp)
  add_dependencies(basalt-tests basalt_openmp)
  add_library(basalt_clang_links MODULE openmp/clang_links.cpp)
  basalt_build_with_clang(basalt_clang_links HOST_ONLY)
  target_link_libraries(basalt_clang_links PRIVATE basalt::basalt basalt_warnings)
  target_link_options(basalt_clang_links PRIVATE LINKER:--no-undefined)
  set_target_properties(basalt_clang_links PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  # A build for GPUs may be tested where there is none. x86 devices are always there.
  if(NOT BASALT_OFFLOAD_TO_GPUS)
    set(require_openmp BASALT_REQUIRE_OPENMP=set:1)
  endif()
  basalt_add_run(openmp FILTER */openmp_* ENVIRONMENT ${require_openmp})
  basalt_add_run(openmp-fallback FILTER OpenMpFallback.* ENVIRONMENT ${require_openmp} OMP_TARGET_OFFLOAD=set:DISABLED)
endif()

add_executable(basalt-concurrent-queues stress/concurrent_queues.cpp)
target_link_libraries(basalt-concurrent-queues PRIVATE basalt::basalt basalt_warnings)
target_compile_options(basalt-concurrent-queues PRIVATE -O0)
add_test(NAME concurrent-queues COMMAND basalt-concurrent-queues)

add_subdirectory(c_api)
add_subdirectory(docs)
add_subdirectory(ompblas)
if(BASALT_HAS_TILE)
  add_subdirectory(tile)
endif()
if(TARGET basalt_lapack)
  add_subdirectory(lapack)
endif()
if(TARGET basalt_sundials)
  add_subdirectory(sundials)
endif()

if(BASALT_PROGRAMS)
  add_subdirectory(cli)
endif()
