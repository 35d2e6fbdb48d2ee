#pragma once

#include <cstddef>

namespace basalt::tile {

/// What the running workers amount to, for choosing tiles and trees.
struct Machine {
  int cpu_workers = 1;
  int gpus = 0;
  /// The most that one task may bring to a GPU, so that all tasks in flight there fit together.
  std::size_t gpu_task_bytes = 0;

  /// How many tasks it takes to keep it busy. A GPU shares out each task itself.
  [[nodiscard]] int width() const { return gpus > 0 ? gpus : cpu_workers; }
};

/// Throws if there is no Runtime.
Machine current_machine();

}  // namespace basalt::tile
