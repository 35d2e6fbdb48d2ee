target_sources(basalt PRIVATE backend.cpp blas_pool.cpp host.cpp instruction_set.cpp scratch.cpp
  band/variants.cpp blas/general.cpp blas/variants.cpp dense/shares.cpp dense/variants.cpp tridiagonal/variants.cpp)
target_link_libraries(basalt PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

# The gemm variant "vendor", which a tuning file may choose, calls the system's BLAS.
if(BASALT_CBLAS)
  find_package(BLAS QUIET)
endif()
if(BASALT_CBLAS AND BLAS_FOUND)
  target_sources(basalt PRIVATE vendor.cpp blas/vendor_blocks.cpp)
  set_property(SOURCE blas/variants.cpp TARGET_DIRECTORY basalt PROPERTY COMPILE_DEFINITIONS BASALT_HAS_CBLAS)
  target_link_libraries(basalt PRIVATE ${BLAS_LIBRARIES})
else()
  message(STATUS "Basalt: building without the system's BLAS")
endif()

# Builds the kernels for one instruction set, in a namespace of its name. The other arguments are its flags.
function(basalt_add_cpu_kernels isa)
  if(NOT isa IN_LIST BASALT_ISAS)
    return()
  endif()
  string(TOUPPER BASALT_HAS_${isa} mark)
  set_property(SOURCE instruction_set.cpp TARGET_DIRECTORY basalt APPEND PROPERTY COMPILE_DEFINITIONS ${mark})
  add_library(basalt_cpu_${isa} OBJECT
    kernel_set.cpp
    band/blocked.cpp band/columns.cpp band/general.cpp band/lanes.cpp band/rhs_lanes.cpp band/scalar.cpp
    band/cholesky_columns.cpp band/cholesky_lanes.cpp tridiagonal/ordered.cpp tridiagonal/parts.cpp
    blas/blocks.cpp blas/copies.cpp blas/dots.cpp blas/halves.cpp blas/products.cpp blas/streamed_copies.cpp
    blas/sweeps.cpp
    blas/tiles.cpp blas/tiny.cpp blas/tiny_triangular.cpp blas/triangular.cpp
    dense/column_algebra.cpp dense/columns.cpp dense/lanes.cpp dense/steps.cpp)
  target_link_libraries(basalt_cpu_${isa} PRIVATE basalt_internal)
  basalt_precompile_headers(basalt_cpu_${isa} experimental/simd)
  target_compile_definitions(basalt_cpu_${isa} PRIVATE BASALT_TARGET=${isa})
  if(isa IN_LIST BASALT_MINIMAL_ISAS)
    target_compile_definitions(basalt_cpu_${isa} PRIVATE BASALT_MINIMAL_KERNELS)
  endif()
  # The kernels are vectorised and unrolled by hand; -O3 would only make them larger and slower to build.
  target_compile_options(basalt_cpu_${isa} PRIVATE $<$<CONFIG:Release>:-O2> ${ARGN})
  # With AVX-512, GCC's loop vectoriser has turned `flag ? pack + pack * pack : pack` into a mask of one lane.
  target_compile_options(basalt_cpu_${isa} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize -ftree-slp-vectorize>)
  target_sources(basalt PRIVATE $<TARGET_OBJECTS:basalt_cpu_${isa}>)
endfunction()

# Oldest first: of a standard-library function that several sets compiled, the linker keeps the first copy.
basalt_add_cpu_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2_flags -mavx2 -mfma -mbmi -mbmi2)
  basalt_add_cpu_kernels(avx2 ${avx2_flags})
  basalt_add_cpu_kernels(avx512 ${avx2_flags} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
endif()
