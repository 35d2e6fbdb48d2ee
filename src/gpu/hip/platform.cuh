// The platform of gpu/team.hpp on AMD GPUs whose wavefronts have 64 lanes.
#pragma once

#include <hip/hip_runtime.h>
// This needs the runtime's header before it.
#include <hip/hip_cooperative_groups.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/portable.hpp"
#include "gpu/grid.hpp"
#include "gpu/hip/status.hpp"

#define BASALT_DEVICE __device__ __forceinline__

namespace basalt {
inline namespace BASALT_TARGET {

inline constexpr int warp_size = 64;
using LaneMask = std::uint64_t;

// A grid has fewer than 2^32 threads.
inline constexpr bool starts_every_block = false;
inline constexpr bool has_matrix_unit = false;

struct Thread {
  static BASALT_DEVICE int rank() { return static_cast<int>(threadIdx.x); }
  static BASALT_DEVICE int block_size() { return static_cast<int>(blockDim.x); }
  static BASALT_DEVICE Index block() { return static_cast<unsigned>(blockIdx.x); }
  static BASALT_DEVICE Index blocks() { return static_cast<unsigned>(gridDim.x); }

  static BASALT_DEVICE std::byte* scratch() {
    extern __shared__ __align__(16) std::byte shared_memory[];
    return shared_memory;
  }

  static BASALT_DEVICE void sync_block() { __syncthreads(); }
  /// The lanes run in step, so only the compiler has to be held back.
  static BASALT_DEVICE void sync_warp() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
  }
  static BASALT_DEVICE void sync_grid() { cooperative_groups::this_grid().sync(); }

  static BASALT_DEVICE std::uint32_t shuffle(std::uint32_t word, int lane) {
    return __shfl(word, lane & (warp_size - 1));
  }
  static BASALT_DEVICE LaneMask ballot(bool condition) { return __ballot(condition); }
  static BASALT_DEVICE std::uint32_t warp_max(std::uint32_t word) {
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      word = std::max(word, __shfl_xor(word, distance));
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
};

// Kernel::min_blocks is reckoned for NVIDIA's register file, and is left out.
template <class Kernel>
__global__ void __launch_bounds__(Kernel::max_threads) enter(const Kernel kernel) {
  kernel();
}

template <class Kernel>
void launch(const Stream& stream, const Grid& grid, Kernel kernel) {
  const dim3 blocks(std::min<Index>(grid.blocks, std::numeric_limits<int>::max() / grid.threads));
  const dim3 threads(grid.threads);
  const auto* const entry = reinterpret_cast<const void*>(enter<Kernel>);
  void* arguments = &kernel;
  auto* const handle = static_cast<hipStream_t>(stream.handle);
  check_hip(grid.runs_at_once
                ? hipLaunchCooperativeKernel(entry, blocks, threads, &arguments, grid.scratch_bytes, handle)
                : hipLaunchKernel(entry, blocks, threads, &arguments, grid.scratch_bytes, handle),
            "launch a kernel");
}

}  // namespace BASALT_TARGET
}  // namespace basalt
