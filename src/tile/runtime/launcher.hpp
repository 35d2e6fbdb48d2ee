// Hands jobs to StarPU, and runs them when it calls back.
#pragma once

#include <deque>

#include "tile/runtime/bout.hpp"
#include "tile/runtime/job.hpp"

namespace basalt::tile {

struct TileUse {
  Handle handle;
  Access access;
};

void start_job(std::deque<StarpuWorker>& workers, Bout& bout, Job job, std::span<const TileUse> tiles,
               const TaskOptions& options);

/// Whether this thread is in a task's body or completion callback.
bool is_in_task();

}  // namespace basalt::tile
