// The GPU schedules of the dense routines. Each gives no plan for a problem that it cannot run.
#pragma once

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

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
