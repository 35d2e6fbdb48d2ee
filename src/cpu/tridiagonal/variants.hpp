// The gtsv variants by name, and how to run each. All can run every problem.
#pragma once

#include <span>

#include "cpu/tridiagonal/jobs.hpp"

namespace basalt::cpu {

std::span<const Variant> tridiagonal_variants();
void run_tridiagonal(const TridiagonalPlanners& planners, TridiagonalCall call, const Variant& variant,
                     int threads);

}  // namespace basalt::cpu
