// The GPU schedules of the dense routines. Each gives no plan for a problem that it cannot run.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/dense_call.hpp"
#include "gpu/plan.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

using DensePlan = PlanFor<DenseCall>;

void list_dense_variants(std::vector<Variant>& all);

/// Hands the problem to the schedule that the variant names.
std::optional<DensePlan> plan_dense(const Problem& problem, const Variant& variant);

/// A block a member, in place in global memory.
std::optional<DensePlan> plan_dense_general(const Problem& problem, const Variant& variant);

/// A member in the registers of `threads` lanes, with `rows` rows in each. For factorisations, gesv, posv and
/// `inverse`.
std::optional<DensePlan> plan_dense_lanes(const Problem& problem, const Variant& variant);

/// A column of B in the registers of some lanes. For getrs, potrs and unmqr.
std::optional<DensePlan> plan_dense_vector(const Problem& problem, const Variant& variant);

/// A block a member, with `rows` rows of a panel in each thread.
std::optional<DensePlan> plan_block_lu(const Problem& problem, const Variant& variant);
std::optional<DensePlan> plan_block_qr(const Problem& problem, const Variant& variant);

/// A block of `threads` a member.
std::optional<DensePlan> plan_block_cholesky(const Problem& problem, const Variant& variant);

/// The whole device for one member at a time, with blocks of `threads`.
std::optional<DensePlan> plan_spread_lu(const Problem& problem, const Variant& variant);
std::optional<DensePlan> plan_spread_qr(const Problem& problem, const Variant& variant);

/// A size class of the lanes. More rows a lane share each shuffle.
struct LaneClass {
  int lanes;
  int rows;

  /// The largest order: as many columns as rows, or as the registers hold.
  [[nodiscard]] constexpr int width(int element_bytes) const {
    constexpr int register_bytes = 640;
    return std::min(lanes * rows, register_bytes / (rows * element_bytes) / 8 * 8);
  }

  /// Whether the registers leave a use for the last row of a lane.
  [[nodiscard]] constexpr bool suits(int element_bytes) const {
    return width(element_bytes) > lanes * (rows - 1);
  }
};

#ifdef BASALT_MINIMAL_KERNELS
inline constexpr std::array lane_classes{LaneClass{8, 2}};
#else
inline constexpr std::array<LaneClass, 10> lane_classes{
    {{4, 1}, {4, 2}, {8, 1}, {4, 3}, {8, 2}, {16, 1}, {8, 3}, {16, 2}, {32, 1}, {32, 2}}};
#endif

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
