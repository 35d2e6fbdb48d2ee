find_package(CLI11 2 REQUIRED)
find_package(LAPACK REQUIRED)
find_library(LAPACKE_LIBRARY lapacke REQUIRED)

# LAPACK as a peer, which the demo uses too.
add_library(basalt_peer STATIC lapack.cpp)
target_include_directories(basalt_peer PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(basalt_peer PRIVATE
  "lapack_complex_float=std::complex<float>" "lapack_complex_double=std::complex<double>")
target_link_libraries(basalt_peer
  PUBLIC basalt::basalt OpenMP::OpenMP_CXX
  PRIVATE basalt_warnings fmt::fmt ${LAPACKE_LIBRARY} LAPACK::LAPACK ${CMAKE_DL_LIBS})

add_executable(basalt-bench benchmark.cpp cases.cpp cpu_rig.cpp main.cpp routines.cpp workload.cpp)
target_link_libraries(basalt-bench PRIVATE basalt_peer basalt_warnings CLI11::CLI11 fmt::fmt)
# Option parsing gains nothing from optimisation, which would triple its time to compile.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(BASALT_HAS_CUDA)
  target_sources(basalt-bench PRIVATE cuda_kernels.cu cuda_rig.cpp)
  target_link_libraries(basalt-bench PRIVATE CUDA::cudart_static)
else()
  target_sources(basalt-bench PRIVATE without_cuda.cpp)
endif()
