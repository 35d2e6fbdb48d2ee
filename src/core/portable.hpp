// What lets one text compile for every CPU instruction set and for GPUs.
#pragma once

// The build compiles kernels once a target, each time in a namespace of that name, so that the linker never
// takes one target's copy of an inline function for another's.
#ifndef BASALT_TARGET
#define BASALT_TARGET generic
#endif

#ifdef __CUDACC__
#define BASALT_INLINE __host__ __device__ __forceinline__
#elif defined(__HIP__) && defined(__OPTIMIZE__)
#define BASALT_INLINE __attribute__((host, device, always_inline)) inline
#elif defined(__HIP__)
// Unoptimised, inlined locals share no stack, and a large kernel would outgrow it.
#define BASALT_INLINE __attribute__((host, device)) inline
#elif defined(__SANITIZE_ADDRESS__)
#define BASALT_INLINE inline
#else
#define BASALT_INLINE inline __attribute__((always_inline))
#endif

// Follows the parameters of a lambda that is part of a CPU kernel's inner loop.
#ifdef __SANITIZE_ADDRESS__
#define BASALT_INLINE_LAMBDA
#else
#define BASALT_INLINE_LAMBDA __attribute__((always_inline))
#endif

// Loops over arrays that must stay in registers.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define BASALT_UNROLL _Pragma("unroll")
#define BASALT_UNROLL_TWICE _Pragma("unroll 2")
#define BASALT_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__) || defined(__HIP__) || defined(__SANITIZE_ADDRESS__) || defined(BASALT_EMULATED_GPU)
#define BASALT_UNROLL
#define BASALT_UNROLL_TWICE
#define BASALT_NO_UNROLL
#else
#define BASALT_UNROLL _Pragma("GCC unroll 64")
#define BASALT_UNROLL_TWICE _Pragma("GCC unroll 2")
#define BASALT_NO_UNROLL _Pragma("GCC unroll 1")
#endif

// Loops over arrays that a GPU keeps in registers and a CPU in memory.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define BASALT_UNROLL_ON_GPU BASALT_UNROLL
#else
#define BASALT_UNROLL_ON_GPU BASALT_NO_UNROLL
#endif

// Tells the compiler that a pointer read from memory is not into shared memory, which frees it to reorder.
#if defined(__CUDA_ARCH__) && defined(__CUDACC__)
#define BASALT_ASSUME_GLOBAL(pointer) __builtin_assume(__isGlobal(pointer))
#elif defined(__NVPTX__)
#define BASALT_ASSUME_GLOBAL(pointer) __builtin_assume(__nvvm_isspacep_global(pointer))
#else
#define BASALT_ASSUME_GLOBAL(pointer) static_cast<void>(pointer)
#endif
