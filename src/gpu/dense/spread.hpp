// What the kernels share that spread one tall, narrow member over the whole device. Their blocks all run at
// once, and talk through the stream's exchange memory.
#pragma once

#include "gpu/dense/plans.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

inline constexpr int spread_width = 32;

/// Members take turns, so larger batches are better off with a block each.
inline bool can_spread(const Problem& problem) {
  constexpr Index most_members = 32;
  return problem.n <= spread_width && problem.m > spread_width && problem.count <= most_members;
}

inline int spread_blocks(const Stream& stream, Index rows, int least_rows_each) {
  return static_cast<int>(std::min<Index>(stream.processors, ceil_div(rows, least_rows_each)));
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
