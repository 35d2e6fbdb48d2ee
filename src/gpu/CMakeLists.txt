# The kernels' one text, which each platform compiles for itself.
set(kernel_sources block_cholesky.cu kernels.cu varied.cu
  band/blocked.cu band/cholesky.cu band/direct.cu band/general.cu band/plans.cu band/row_factor.cu
  band/thread_factor.cu band/thread_solve.cu band/tridiagonal.cu band/warp_solve.cu band/window.cu
  blas/block_product.cu blas/column_triangular.cu blas/entries.cu blas/gathered_product.cu blas/general.cu
  blas/halves.cu blas/plans.cu blas/short_sums.cu blas/sliced.cu blas/transpose.cu blas/warp_product.cu
  blas/warp_triangular.cu
  dense/block_lu.cu dense/block_qr.cu dense/general.cu dense/lanes.cu dense/plans.cu
  dense/spread_lu.cu dense/spread_qr.cu dense/vector.cu)
list(TRANSFORM kernel_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(GLOBAL PROPERTY BASALT_GPU_KERNEL_SOURCES ${kernel_sources})

# Parsing the headers is much of the time of minimal kernels, so those are compiled as one source.
function(basalt_merge_if_minimal sources)
  if(BASALT_KERNELS STREQUAL "minimal" OR ARGN MATCHES BASALT_MINIMAL_KERNELS)
    list(TRANSFORM ${sources} REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
    list(JOIN includes "" includes)
    file(CONFIGURE OUTPUT all_kernels.cu CONTENT "@includes@" @ONLY)
    set(${sources} ${CMAKE_CURRENT_BINARY_DIR}/all_kernels.cu PARENT_SCOPE)
  endif()
endfunction()

add_subdirectory(hip)

if(NOT BASALT_HAS_CUDA)
  target_sources(basalt PRIVATE without_cuda.cpp)
  return()
endif()

# CMake spells out "native", "all" and "all-major" in variables of those names.
string(MAKE_C_IDENTIFIER "CMAKE_CUDA_ARCHITECTURES_${CMAKE_CUDA_ARCHITECTURES}" spelled_out)
string(TOUPPER ${spelled_out} spelled_out)
string(REGEX MATCHALL "[0-9]+" architectures "${CMAKE_CUDA_ARCHITECTURES};${${spelled_out}}")
list(SORT architectures COMPARE NATURAL)
list(APPEND architectures 0)
list(GET architectures 0 oldest_architecture)

basalt_merge_if_minimal(kernel_sources ${CMAKE_CUDA_FLAGS})
add_library(basalt_cuda OBJECT cuda/backend.cpp cuda/cublas.cpp cuda/resident.cu ${kernel_sources})
target_compile_definitions(basalt_cuda PRIVATE BASALT_TARGET=cuda_target BASALT_GPU_PLATFORM="gpu/cuda/platform.cuh"
                                               BASALT_OLDEST_CUDA_ARCHITECTURE=${oldest_architecture})
target_compile_options(basalt_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
target_link_libraries(basalt_cuda PRIVATE basalt_internal fmt::fmt CUDA::cudart_static)
target_sources(basalt PRIVATE $<TARGET_OBJECTS:basalt_cuda>)
# The static runtime opens the driver only when asked, so the library loads on machines without one.
target_link_libraries(basalt PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
