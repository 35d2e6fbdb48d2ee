// How long a task will take, and where it may run. That needs no calibration, so the first run is scheduled
// as well as any.
#pragma once

#include "tile/model.hpp"
#include "tile/runtime/job.hpp"
#include "tile/runtime/machine.hpp"

namespace basalt::tile {

struct Load {
  std::vector<Shape> shapes;
  /// Of the first operand that has scalars.
  Element element = Element::Int32;
  /// Operations on real numbers.
  double flops = 0;
  /// Of the tiles that do not live on a GPU, and of those that are in no caller's array.
  std::size_t travelling_bytes = 0;
  std::size_t allocated_bytes = 0;
};

/// All but the bytes of tiles.
Load load_of(const detail::Submission& submission);
/// Throws if so many bytes of tiles are too many for one task.
void check_fits(std::string_view task, std::size_t bytes, const Machine& machine);
/// Fills in the job's times and placement. `model` may be null.
void plan(Job& job, const detail::Submission& submission, const Load& load, const Machine& machine,
          double gpu_speed, const Model* model);

}  // namespace basalt::tile
