#pragma once

#include <basalt/types.hpp>

#include <cstddef>

namespace basalt {

/// Where a launch goes.
struct Stream {
  void* handle = nullptr;
  /// The most shared memory that a block can have on this device.
  int max_scratch_bytes = 0;
  /// The most blocks in a grid that `runs_at_once`.
  int processors = 0;
  /// Global memory through which the blocks of such a grid talk. It holds nothing between launches.
  void* exchange = nullptr;
};

inline constexpr std::size_t exchange_bytes_a_block = 32768;

struct Grid {
  /// A platform may start fewer: kernels loop from `Thread::block()` in steps of `Thread::blocks()`.
  Index blocks = 0;
  /// A multiple of the warp size.
  int threads = 0;
  int scratch_bytes = 0;
  /// Whether all blocks are started together, so that they may wait for each other.
  bool runs_at_once = false;
};

}  // namespace basalt
