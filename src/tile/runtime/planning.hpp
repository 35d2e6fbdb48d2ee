// How long a task will take, and where it may run. The model needs no calibration, so the first run is
// scheduled as well as any.
#pragma once

#include "tile/runtime/job.hpp"
#include "tile/runtime/machine.hpp"

namespace basalt::tile {

/// Fills in the job's times and placement. `tile_bytes` are of the tiles that do not live on a GPU.
void plan(Job& job, const detail::Submission& submission, const Machine& machine, double gpu_speed,
          std::size_t tile_bytes);

}  // namespace basalt::tile
