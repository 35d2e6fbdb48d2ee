#pragma once

#include <cstddef>
#include <limits>

namespace basalt::tile {

/// What the workers of a rank amount to, for choosing tiles and trees. All ranks see the least that any has.
struct Machine {
  static constexpr int streams_a_gpu = 4;
  /// The worker of each stream holds the tiles of two tasks, and two more is a margin.
  static constexpr std::size_t tasks_on_a_gpu = 2 * streams_a_gpu + 2;

  int cpu_workers = 1;
  int gpus = 0;
  /// The most that one task may bring to a GPU, so that all tasks in flight there fit together.
  std::size_t gpu_task_bytes = 0;
  /// The same for the host, whose memory may have a limit.
  std::size_t host_task_bytes = std::numeric_limits<std::size_t>::max();
  int ranks = 1;

  /// How many tasks it takes to keep a rank busy. A GPU shares out each task itself.
  [[nodiscard]] int width() const { return gpus > 0 ? gpus : cpu_workers; }
};

/// Throws if there is no Runtime.
Machine current_machine();
/// False without a Runtime.
bool has_other_ranks();

}  // namespace basalt::tile
