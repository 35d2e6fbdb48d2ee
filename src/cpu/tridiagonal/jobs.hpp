// The gtsv schedules of one instruction set.
#pragma once

#include "core/calls.hpp"
#include "cpu/job.hpp"

namespace basalt::cpu {

using TridiagonalJob = Job<TridiagonalCall>;
using TridiagonalPlanner = TridiagonalJob (*)(const TridiagonalCall& call, int block);

struct TridiagonalPlanners {
  TridiagonalPlanner scalar;
  TridiagonalPlanner lanes;
  /// For the call's pass, with segments of `block` rows.
  TridiagonalPlanner parts;
};

}  // namespace basalt::cpu
