#pragma once

#include "tile/runtime/cluster.hpp"

namespace basalt::tile {

/// The ranks that can reach the same hardware as this one.
struct Sharers {
  int count = 1;
  /// This rank's place among them.
  int place = 0;
};

struct Allotment {
  Sharers of_cores{};
  Sharers of_gpus{};
};

/// Collective.
Allotment allot(const Cluster& cluster);
/// The cores that this thread may run on, whatever their hardware threads.
int usable_cores();

}  // namespace basalt::tile
