// The platform of gpu/team.hpp on NVIDIA GPUs.
#pragma once

#include <cooperative_groups.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/portable.hpp"
#include "gpu/cuda/status.hpp"
#include "gpu/grid.hpp"

#define BASALT_DEVICE __device__ __forceinline__

namespace basalt {
inline namespace BASALT_TARGET {

inline constexpr int warp_size = 32;
using LaneMask = std::uint32_t;

inline constexpr bool starts_every_block = true;

// Other devices that have the instruction run it no faster than their few double-precision units.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr bool has_matrix_unit = true;
#else
inline constexpr bool has_matrix_unit = false;
#endif

struct Thread {
  static constexpr LaneMask all_lanes = ~LaneMask{0};

  static BASALT_DEVICE int rank() { return static_cast<int>(threadIdx.x); }
  static BASALT_DEVICE int block_size() { return static_cast<int>(blockDim.x); }
  static BASALT_DEVICE Index block() { return blockIdx.x; }
  static BASALT_DEVICE Index blocks() { return gridDim.x; }

  static BASALT_DEVICE std::byte* scratch() {
    extern __shared__ __align__(16) std::byte shared_memory[];
    // Passed through a shuffle, the address stays in a register. Otherwise inner loops work it out anew.
    const auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(shared_memory));
    return static_cast<std::byte*>(__cvta_shared_to_generic(shuffle(address, 0)));
  }

  static BASALT_DEVICE void sync_block() { __syncthreads(); }
  static BASALT_DEVICE void sync_warp() { __syncwarp(); }
  static BASALT_DEVICE void sync_grid() { cooperative_groups::this_grid().sync(); }

  static BASALT_DEVICE std::uint32_t shuffle(std::uint32_t word, int lane) {
    return __shfl_sync(all_lanes, word, lane);
  }
  static BASALT_DEVICE LaneMask ballot(bool condition) { return __ballot_sync(all_lanes, condition); }

  static BASALT_DEVICE void multiply_accumulate(double& c0, double& c1, double a0, double& c2, double& c3,
                                                double a1, double b) {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
        : "d"(a0), "d"(a1), "d"(b));
#else
    asm volatile(
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%4}, {%6}, {%0,%1};"
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2,%3}, {%5}, {%6}, {%2,%3};"
        : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
        : "d"(a0), "d"(a1), "d"(b));
#endif
  }

#if __CUDA_ARCH__ >= 800
  static BASALT_DEVICE std::uint32_t warp_max(std::uint32_t word) {
    return __reduce_max_sync(all_lanes, word);
  }

  template <class T>
  static BASALT_DEVICE void copy_async(T* to, const T* from, bool wanted) {
    const auto target = static_cast<std::uint32_t>(__cvta_generic_to_shared(to));
    asm volatile(
        "{ .reg .pred unwanted; setp.eq.u32 unwanted, %3, 0;"
        "  cp.async.ca.shared.global [%0], [%1], %2, unwanted; }" ::"r"(target),
        "l"(from), "n"(sizeof(T)), "r"(static_cast<std::uint32_t>(wanted))
        : "memory");
  }
  static BASALT_DEVICE void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }
  template <int Pending>
  static BASALT_DEVICE void wait_copies() {
    asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
  }
#else
  static BASALT_DEVICE std::uint32_t warp_max(std::uint32_t word) {
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      word = max(word, __shfl_xor_sync(all_lanes, word, distance));
    }
    return word;
  }

  template <class T>
  static BASALT_DEVICE void copy_async(T* to, const T* from, bool wanted) {
    *to = wanted ? *from : T{};
  }
  static BASALT_DEVICE void commit_copies() {}
  template <int Pending>
  static BASALT_DEVICE void wait_copies() {}
#endif
};

/// 0 leaves the number of registers to the compiler.
template <class Kernel>
inline constexpr int min_blocks = 0;
template <class Kernel>
  requires(Kernel::min_blocks > 0)
inline constexpr int min_blocks<Kernel> = Kernel::min_blocks;

template <class Kernel>
__global__ void __launch_bounds__(Kernel::max_threads, min_blocks<Kernel>)
    enter(const __grid_constant__ Kernel kernel) {
  kernel();
}

template <class Kernel>
void launch(const Stream& stream, const Grid& grid, Kernel kernel) {
  constexpr int scratch_without_asking = 48 * 1024;
  if (grid.scratch_bytes > scratch_without_asking) {
    // Always the same figure, so that launches from several threads cannot undercut each other.
    check_cuda(cudaFuncSetAttribute(enter<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    stream.max_scratch_bytes),
               "reserve shared memory");
  }
  const auto blocks = static_cast<unsigned>(std::min<Index>(grid.blocks, std::numeric_limits<int>::max()));
  cudaLaunchAttribute together{.id = cudaLaunchAttributeCooperative, .val = {.cooperative = 1}};
  const cudaLaunchConfig_t configuration{.gridDim = blocks,
                                         .blockDim = static_cast<unsigned>(grid.threads),
                                         .dynamicSmemBytes = static_cast<std::size_t>(grid.scratch_bytes),
                                         .stream = static_cast<cudaStream_t>(stream.handle),
                                         .attrs = &together,
                                         .numAttrs = grid.runs_at_once ? 1U : 0U};
  check_cuda(cudaLaunchKernelEx(&configuration, enter<Kernel>, kernel), "launch a kernel");
}

}  // namespace BASALT_TARGET
}  // namespace basalt
