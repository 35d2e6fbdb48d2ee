target_sources(basalt PRIVATE backend.cpp host.cpp instruction_set.cpp scratch.cpp band/variants.cpp blas/general.cpp)
target_link_libraries(basalt PRIVATE OpenMP::OpenMP_CXX)

# Builds the kernels for one instruction set, in a namespace of its name. The other arguments are its flags.
function(basalt_add_cpu_kernels isa)
  add_library(basalt_cpu_${isa} OBJECT
    kernel_set.cpp
    band/blocked.cpp band/columns.cpp band/general.cpp band/lanes.cpp band/rhs_lanes.cpp band/scalar.cpp)
  target_link_libraries(basalt_cpu_${isa} PRIVATE basalt_internal)
  target_compile_definitions(basalt_cpu_${isa} PRIVATE BASALT_TARGET=${isa})
  # The kernels are vectorised and unrolled by hand; -O3 would only make them larger and slower to build.
  target_compile_options(basalt_cpu_${isa} PRIVATE $<$<CONFIG:Release>:-O2> ${ARGN})
  target_sources(basalt PRIVATE $<TARGET_OBJECTS:basalt_cpu_${isa}>)
endfunction()

# Oldest first: of a standard-library function that several sets compiled, the linker keeps the first copy.
basalt_add_cpu_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2_flags -mavx2 -mfma -mbmi -mbmi2)
  basalt_add_cpu_kernels(avx2 ${avx2_flags})
  basalt_add_cpu_kernels(avx512 ${avx2_flags} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
endif()
