// A GPU on the host, as hostile as a GPU may be. Blocks run one after another, to their end or to a barrier
// of the grid, each thread on a fiber. A warp runs as far ahead of the others as barriers allow, and so does
// a lane within its warp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "gpu/grid.hpp"

namespace basalt::emulator {

inline constexpr int max_scratch_bytes = 227 * 1024;
inline constexpr int max_block_threads = 1024;
inline constexpr int processors = 3;
inline constexpr int max_warp_size = 64;
/// NaN as a float or a double.
inline constexpr int poison = 0xff;

struct Launch {
  Grid grid;
  int warp_size = 0;
  int max_threads = 0;
  /// Decides the order of blocks, warps and lanes.
  std::uint32_t seed = 0;
  std::function<void()> kernel;
};

/// Throws an Error of kind DeviceFailure for a launch or a kernel that breaks the rules of gpu/team.hpp.
void run(const Launch& launch);

// The rest is for kernels to call.

struct Place {
  int rank = 0;
  int block_size = 0;
  Index block = 0;
  Index blocks = 0;
  std::byte* scratch = nullptr;
};

/// Of the GPU thread that is running.
extern thread_local constinit Place place;

/// A lane's share of the factors of a matrix product.
struct Factors {
  double upper_a;
  double lower_a;
  double b;
};

void sync_block();
void sync_warp();
void sync_grid();
std::uint32_t shuffle(std::uint32_t word, int lane);
std::uint64_t ballot(bool condition);
std::uint32_t warp_max(std::uint32_t word);
std::array<double, 4> multiply_accumulate(std::array<double, 4> sums, const Factors& factors);
void copy_async(void* to, const void* from, std::size_t bytes, bool wanted);
void commit_copies();
void wait_copies(int pending);

}  // namespace basalt::emulator
