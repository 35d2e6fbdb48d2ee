// The GPU schedules of the dense routines. Each gives no plan for a problem that it cannot run.
#pragma once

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

/// A size class of the lanes, for orders up to lanes * rows. More rows a lane share each shuffle.
struct LaneClass {
  int lanes;
  int rows;

  [[nodiscard]] constexpr bool fits_registers(int element_bytes) const {
    return lanes * rows * rows * element_bytes <= 576;
  }
};

#ifdef BASALT_MINIMAL_KERNELS
inline constexpr std::array lane_classes{LaneClass{8, 2}};
#else
inline constexpr std::array<LaneClass, 9> lane_classes{
    {{4, 1}, {4, 2}, {8, 1}, {4, 3}, {8, 2}, {16, 1}, {8, 3}, {16, 2}, {32, 1}}};
#endif

/// Plans the first of the kernels that takes the problem.
template <class... Kernels>
std::optional<DensePlan> first_dense_plan(const Problem& problem, const Variant& variant) {
  std::optional<DensePlan> found;
  static_cast<void>(((found = plan_kernel<Kernels, DenseCall>(problem, variant)) || ...));
  return found;
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
