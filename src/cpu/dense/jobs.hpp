// The dense schedules of one instruction set.
#pragma once

#include "core/dense_call.hpp"
#include "cpu/job.hpp"

namespace basalt::cpu {

using DenseJob = Job<DenseCall>;
using DensePlanner = DenseJob (*)(const Problem& problem, int block);

struct DensePlanners {
  DensePlanner lanes;
  DensePlanner columns;
  /// Has nothing to run for a step that is left to the general kernel.
  DenseJob (*step)(Step step, const Problem& problem);
};

}  // namespace basalt::cpu
