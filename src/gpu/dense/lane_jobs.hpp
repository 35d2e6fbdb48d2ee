// Hands jobs to teams of lanes.
#pragma once

#include "gpu/dense/row_teams.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

template <int Size>
struct LaneJobs {
  static constexpr int threads = 64;
  static constexpr int per_block = threads / Size;

  static Grid grid(Index jobs, int scratch_bytes_each = 0) {
    return {ceil_div(jobs, per_block), threads, per_block * scratch_bytes_each};
  }

  /// The team's own `entries` of the scratch.
  template <class T>
  static BASALT_DEVICE T* scratch(int entries) {
    return scratch_at<T>(0) + Thread::rank() / Size * entries;
  }

  /// Calls `function(job, true)` for each job. The spare teams of the last warp get `function(last, false)`.
  template <class Function>
  static BASALT_DEVICE void for_each(Index jobs, const Function& function) {
    const int of_warp = Warp::index() * (warp_size / Size);
    BASALT_NO_UNROLL
    for (Index first = Thread::block() * per_block + of_warp; first < jobs;
         first += Thread::blocks() * per_block) {
      const Index job = first + Warp::rank() / Size;
      function(std::min(job, jobs - 1), job < jobs);
      Warp::sync();
    }
  }
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
