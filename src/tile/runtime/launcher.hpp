// Hands jobs to StarPU, and runs them when it calls back.
#pragma once

#include <deque>

#include "tile/runtime/bout.hpp"
#include "tile/runtime/counters.hpp"
#include "tile/runtime/job.hpp"

namespace basalt::tile {

struct TileUse {
  Handle handle;
  Access access;
};

/// Who runs a job, and who hears of its end.
struct Parties {
  std::deque<StarpuWorker>& workers;
  Bout& bout;
  Ticket ticket;
  Counters& counters;
  /// Set while a profile is taken.
  std::function<void()> record;
};

void start_job(Parties parties, Job job, std::span<const TileUse> tiles, const TaskOptions& options);

/// Whether this thread is in a task's body or completion callback.
bool is_in_task();

}  // namespace basalt::tile
