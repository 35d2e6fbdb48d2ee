find_package(CLI11 2 REQUIRED)
find_package(LAPACK REQUIRED)
find_library(BASALT_LAPACKE_LIBRARY lapacke REQUIRED)

# LAPACK as a peer, which the demo uses too.
add_library(basalt_peer STATIC dense_lapack.cpp lapack.cpp)
target_include_directories(basalt_peer PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(basalt_peer PRIVATE
  "lapack_complex_float=std::complex<float>" "lapack_complex_double=std::complex<double>")
target_link_libraries(basalt_peer
  PUBLIC basalt::basalt OpenMP::OpenMP_CXX
  PRIVATE basalt_warnings fmt::fmt ${BASALT_LAPACKE_LIBRARY} LAPACK::LAPACK ${CMAKE_DL_LIBS})

# All but the argument parser, so that tests can call it.
add_library(basalt_bench_parts STATIC
  benchmark.cpp blas_case.cpp blas_workload.cpp cases.cpp cblas.cpp cpu_rig.cpp
  delayed_update.cpp dense_case.cpp dense_error.cpp dense_workload.cpp portable_rig.cpp routines.cpp
  structured_workloads.cpp workload.cpp tiled/choice.cpp)
target_link_libraries(basalt_bench_parts PUBLIC basalt_peer basalt_warnings PRIVATE fmt::fmt BLAS::BLAS)
basalt_precompile_headers(basalt_bench_parts fmt/format.h)
# -ffast-math in the builder's flags would blind the checks to NaN.
target_compile_options(basalt_bench_parts PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>)
if(BASALT_HAS_CUDA)
  target_sources(basalt_bench_parts PRIVATE cuda_blas.cpp cuda_dense.cpp cuda_kernels.cu cuda_rig.cpp
    tiled/cuda_peers.cpp)
  target_link_libraries(basalt_bench_parts PRIVATE CUDA::cudart_static CUDA::cublas CUDA::cusolver)
else()
  target_sources(basalt_bench_parts PRIVATE without_cuda.cpp)
endif()
if(BASALT_HAS_TILE)
  target_sources(basalt_bench_parts PRIVATE tiled/workload.cpp)
  target_link_libraries(basalt_bench_parts PRIVATE basalt::tile)
else()
  target_sources(basalt_bench_parts PRIVATE tiled/without_tile.cpp)
endif()

# What `basalt tune` runs.
add_library(basalt_tuner STATIC tuner/classes.cpp tuner/contest.cpp tuner/tuner.cpp)
target_link_libraries(basalt_tuner PUBLIC basalt_bench_parts basalt_cli_parts)
# Its time goes to the workloads.
target_compile_options(basalt_tuner PRIVATE -O0)

add_executable(basalt-bench main.cpp)
target_link_libraries(basalt-bench PRIVATE basalt_tuner CLI11::CLI11)
# Option parsing gains nothing from optimisation, which is slow to compile.
target_compile_options(basalt-bench PRIVATE -O0)

# These only take times, which sanitizers would spoil.
if(BASALT_HAS_TILE AND NOT is_sanitized)
  add_library(basalt_prediction OBJECT prediction.cpp)
  target_link_libraries(basalt_prediction PUBLIC basalt::basalt basalt_warnings fmt::fmt CLI11::CLI11)
  target_compile_options(basalt_prediction PRIVATE -O0)
  add_executable(basalt-record)
  target_link_libraries(basalt-record PRIVATE basalt_prediction basalt::tile)
endif()
if(BASALT_HAS_SIMULATION AND NOT is_sanitized)
  add_executable(basalt-simulate)
  target_link_libraries(basalt-simulate PRIVATE basalt_prediction basalt::tile_simulated)
endif()

find_library(BASALT_SCALAPACK_LIBRARY NAMES scalapack scalapack-openmpi)
if(BASALT_HAS_MPI AND BASALT_SCALAPACK_LIBRARY AND NOT is_sanitized)
  add_executable(basalt-bench-ranks ranks/main.cpp ranks/scalapack.cpp ranks/tiles.cpp)
  target_include_directories(basalt-bench-ranks PRIVATE .)
  target_link_libraries(basalt-bench-ranks PRIVATE
    basalt::tile_mpi basalt_warnings fmt::fmt CLI11::CLI11 ${BASALT_SCALAPACK_LIBRARY})
  set_source_files_properties(ranks/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
  set_source_files_properties(ranks/tiles.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

if(BASALT_TESTS)
  add_subdirectory(tests)
endif()
