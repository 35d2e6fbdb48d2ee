add_library(basalt_walkers STATIC walkers.cpp)
target_include_directories(basalt_walkers PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_compile_definitions(basalt_walkers PRIVATE
  "lapack_complex_float=std::complex<float>" "lapack_complex_double=std::complex<double>")
target_link_libraries(basalt_walkers PUBLIC basalt::basalt basalt_warnings PRIVATE ${BASALT_LAPACKE_LIBRARY})
if(BASALT_HAS_CUDA)
  target_sources(basalt_walkers PRIVATE cuda_graph.cpp)
  target_compile_definitions(basalt_walkers INTERFACE BASALT_HAS_CUDA)
  target_link_libraries(basalt_walkers PRIVATE CUDA::cudart_static)
endif()

# Like QMCPACK, it runs on the host unless it is built with offload.
add_executable(basalt-delayed-update main.cpp)
target_link_libraries(basalt-delayed-update PRIVATE basalt_walkers basalt::ompblas fmt::fmt)
if(BASALT_OFFLOAD_TO_GPUS)
  basalt_build_with_clang(basalt-delayed-update)
  target_compile_definitions(basalt-delayed-update PRIVATE BASALT_OFFLOAD_TO_GPUS)
  add_dependencies(basalt-delayed-update basalt_openmp)
endif()

if(BASALT_TESTS)
  add_test(NAME delayed-update COMMAND basalt-delayed-update 37 5 7)
endif()
