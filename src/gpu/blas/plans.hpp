// The GPU schedules of the BLAS routines. Each gives no plan for a problem that it cannot run.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <vector>

#include "gpu/plan.hpp"
#include "kernels/value.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

using BlasPlan = PlanFor<BlasCall>;

void list_blas_variants(std::vector<Variant>& all);

/// Hands the problem to the schedule that the variant names.
std::optional<BlasPlan> plan_blas(const Problem& problem, const Variant& variant);

/// A block a tile of C, in place in global memory. Takes any call.
std::optional<BlasPlan> plan_blas_general(const Problem& problem, const Variant& variant);

/// A thread for `block` entries of a row of C. For tiny products, rank-one updates and copies. A copy with
/// `members` gives a thread one entry of so many members instead.
std::optional<BlasPlan> plan_entry_product(const Problem& problem, const Variant& variant);
std::optional<BlasPlan> plan_entry_copy(const Problem& problem, const Variant& variant);

/// gemm up to order 8, through shared memory. A thread has an entry of C in each of `members` members.
std::optional<BlasPlan> plan_gathered_product(const Problem& problem, const Variant& variant);

/// Products with one column. Threads share each sum, at most `block` terms each, in `rows` rows at once.
std::optional<BlasPlan> plan_sliced_product(const Problem& problem, const Variant& variant);

/// Products with one column and few terms. A thread a sum, whose factors pass through shared memory.
std::optional<BlasPlan> plan_short_sums(const Problem& problem, const Variant& variant);

/// A warp a tile of C, `rows` x `block`, with its factors straight from global memory.
std::optional<BlasPlan> plan_warp_product(const Problem& problem, const Variant& variant);

/// trmm and trsm with a warp for `block` columns, `rows` rows at a time.
std::optional<BlasPlan> plan_warp_triangular(const Problem& problem, const Variant& variant);

/// trmm and trsm in many launches: the triangle is halved down to `block` rows, with a gemm between halves.
std::optional<BlasPlan> plan_halves(const Problem& problem, const Variant& variant);

/// trmm and trsm with a thread a column. For tiny triangles.
std::optional<BlasPlan> plan_column_triangular(const Problem& problem, const Variant& variant);

/// A block a tile of C, `rows` x `block`, whose factors pass through shared memory.
std::optional<BlasPlan> plan_block_product(const Problem& problem, const Variant& variant);

/// A block a tile of about `block` x `block` entries, turned in shared memory.
std::optional<BlasPlan> plan_block_transpose(const Problem& problem, const Variant& variant);

/// All but the general kernel need this of a call.
inline bool has_int_steps(const BlasCall& call) {
  const auto fits = [](const Operand& operand) {
    return std::max(std::abs(operand.row_step), std::abs(operand.column_step)) <=
           std::numeric_limits<int>::max();
  };
  return fits(call.a) && fits(call.b) && fits(call.c);
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
