// The GPU schedules of the band routines. Each gives no plan for a problem that it cannot run.
#pragma once

#include <vector>

#include "gpu/plan.hpp"
#include "kernels/band_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

std::vector<Variant> band_variants();

/// Hands the problem to the schedule that the variant names.
std::optional<Plan> plan_band(const Problem& problem, const Variant& variant);

/// A block a member, in place in global memory. Takes any problem without increments.
std::optional<Plan> plan_band_general(const Problem& problem, const Variant& variant);

/// A thread a member, or a right-hand side, with the window in its registers. For narrow bands.
std::optional<Plan> plan_band_thread_factor(const Problem& problem, const Variant& variant);
std::optional<Plan> plan_band_thread_solve(const Problem& problem, const Variant& variant);

/// A thread a member, straight from global memory. For narrow bands in the interleaved layout.
std::optional<Plan> plan_band_direct(const Problem& problem, const Variant& variant);

/// A lane a row of the window, and several members a warp: gbtrf, and gbsv with one right-hand side.
std::optional<Plan> plan_band_row_factor(const Problem& problem, const Variant& variant);

/// A thread a column of the window: gbtrf, and gbsv with one right-hand side.
std::optional<Plan> plan_band_window(const Problem& problem, const Variant& variant);

/// gbtrf with a block a member of at least `threads`, each with `rows` rows of a panel.
std::optional<Plan> plan_band_blocked(const Problem& problem, const Variant& variant);

/// gbtrs with a warp for a few right-hand sides, a row a lane.
std::optional<Plan> plan_band_warp_solve(const Problem& problem, const Variant& variant);

/// pbtrf and pbtrs with a lane a diagonal, or in pbtrs several.
std::optional<Plan> plan_band_cholesky(const Problem& problem, const Variant& variant);

/// pbtrf with a block of `threads` a member, for bands as wide as a warp.
std::optional<Plan> plan_wide_band_cholesky(const Problem& problem, const Variant& variant);

struct TridiagonalPlan : PlanFor<TridiagonalCall> {
  /// 0 if one pass does it all.
  std::size_t workspace_bytes;
};

std::optional<TridiagonalPlan> plan_tridiagonal(const Problem& problem, const Variant& variant);

/// Fused kernels carry one right-hand side through the factorisation.
inline bool is_fusable(const Problem& problem) {
  return problem.routine == Routine::Gbtrf || (problem.routine == Routine::Gbsv && problem.nrhs == 1);
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
