# The kernels' one text, which each platform compiles for itself.
set(kernel_sources kernels.cu)
list(TRANSFORM kernel_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(GLOBAL PROPERTY BASALT_GPU_KERNEL_SOURCES ${kernel_sources})

target_sources(basalt PRIVATE without_cuda.cpp)
