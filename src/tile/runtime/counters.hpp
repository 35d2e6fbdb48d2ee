#pragma once

#include <basalt/types.hpp>

#include <atomic>

namespace basalt::tile {

/// What stands behind Statistics. Any thread may read them.
struct Counters {
  std::atomic<Index> tasks = 0;
  std::atomic<Index> tasks_done = 0;
  std::atomic<double> flops_done = 0;
  std::atomic<Index> tiles_registered = 0;
  std::atomic<Index> bytes_sent = 0;
};

}  // namespace basalt::tile
