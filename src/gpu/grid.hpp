#pragma once

#include <basalt/types.hpp>

namespace basalt {

/// Where a launch goes.
struct Stream {
  void* handle = nullptr;
  /// The most shared memory that a block can have on this device.
  int max_scratch_bytes = 0;
};

struct Grid {
  /// A platform may start fewer: kernels loop from `Thread::block()` in steps of `Thread::blocks()`.
  Index blocks = 0;
  /// A multiple of the warp size.
  int threads = 0;
  int scratch_bytes = 0;
};

}  // namespace basalt
