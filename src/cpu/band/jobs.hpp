// The band schedules of one instruction set.
#pragma once

#include "core/calls.hpp"
#include "cpu/job.hpp"

namespace basalt::cpu {

using BandJob = Job<BandCall>;
using BandPlanner = BandJob (*)(const Problem& problem, int block);

struct BandPlanners {
  BandPlanner general;
  BandPlanner scalar;
  BandPlanner lanes;
  BandPlanner rhs_lanes;
  BandPlanner blocked;
  BandPlanner columns;
  BandPlanner cholesky_lanes;
  BandPlanner cholesky_columns;
};

}  // namespace basalt::cpu
