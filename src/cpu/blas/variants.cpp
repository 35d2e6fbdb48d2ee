#include "cpu/blas/variants.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "cpu/blas/general.hpp"
#include "cpu/blas/vendor_blocks.hpp"
#include "cpu/simd/prefetch.hpp"
#include "cpu/workers.hpp"

namespace basalt::cpu {
namespace {

#ifdef BASALT_HAS_CBLAS
constexpr bool has_vendor = true;
#else
constexpr bool has_vendor = false;
#endif

bool is_product(const Problem& problem) {
  return !is_copy(problem.routine) && !is_triangular(problem.routine);
}
bool is_tiny(const Problem& problem) {
  return !is_copy(problem.routine) && problem.m <= tiny_size && problem.k <= tiny_size;
}
bool is_of_matrices(const Problem& problem) {
  return is_product(problem) && problem.routine != Routine::Gemv && !is_rank_one(problem.routine);
}
bool has_contiguous_sums(const Problem& problem) {
  return (problem.routine == Routine::Gemm || problem.routine == Routine::Gemv) &&
         (dots_transposes(problem) ? problem.op_b == Op::NoTrans : problem.op != Op::NoTrans);
}
bool goes_by_columns(const Problem& problem) {
  return is_rank_one(problem.routine) || (problem.routine == Routine::Gemv && problem.op == Op::NoTrans);
}
bool suits_vendor(const Problem& problem) { return has_vendor && problem.routine == Routine::Gemm; }
bool has_triangle(const Problem& problem) { return is_triangular(problem.routine); }
bool is_in_place(const Problem& problem) { return problem.routine == Routine::TransposeInPlace; }
bool moves(const Problem& problem) { return is_copy(problem.routine) && !is_in_place(problem); }
bool transposes(const Problem& problem) { return problem.routine == Routine::Transpose; }
bool moves_runs(const Problem& problem) { return moves(problem) && problem.unit_increments; }

struct Schedule {
  std::string_view kernel;
  BlasPlanner BlasPlanners::* planner;
  bool (*supports)(const Problem&);
};

constexpr std::array schedules{
    Schedule{"tiny", &BlasPlanners::tiny, is_tiny}, Schedule{"direct", &BlasPlanners::direct, is_product},
    Schedule{"packed", &BlasPlanners::packed, is_of_matrices},
    // Its planner is for the calls that the system's BLAS cannot take.
    Schedule{"vendor", &BlasPlanners::packed, suits_vendor},
    Schedule{"sweeps", &BlasPlanners::sweeps, goes_by_columns},
    Schedule{"dots", &BlasPlanners::dots, has_contiguous_sums},
    Schedule{"triangular", &BlasPlanners::triangular, has_triangle},
    Schedule{"halves", &BlasPlanners::halves, has_triangle}, Schedule{"cached", &BlasPlanners::cached, moves},
    Schedule{"streamed", &BlasPlanners::streamed, moves_runs},
    Schedule{"lines", &BlasPlanners::lines, transposes},
    Schedule{"exchange", &BlasPlanners::exchange, is_in_place}};

/// Null if the variant is not among them.
const Schedule* schedule_of(const Variant& variant) {
  const auto* const found = std::ranges::find(schedules, variant.kernel, &Schedule::kernel);
  return found == schedules.end() ? nullptr : found;
}

/// Whether a call takes long enough, some microseconds, to pay for a parallel region.
bool is_worth_threads(const Problem& problem) {
  const auto m = static_cast<double>(problem.m);
  const auto n = static_cast<double>(problem.n);
  const auto k = static_cast<double>(problem.k);
  return static_cast<double>(problem.count) * (m * n * k / 8 + m * n + (m + n) * k + 32) > 3e4;
}

/// A table does not see leading dimensions.
Variant suited_to_layout(const Variant& variant, const BlasCall& call) {
  static constexpr Variant streamed{.kernel = "streamed", .block = 128};
  const bool is_uneven = call.c.column_step * bytes_of(call.problem.precision) % cache_line != 0;
  return is_uneven && variant.kernel == "lines" ? streamed : variant;
}

}  // namespace

std::span<const Variant> blas_variants() {
  static constexpr std::array all{Variant{.kernel = "tiny"},
                                  Variant{.kernel = "sweeps"},
                                  Variant{.kernel = "direct", .block = 256},
                                  Variant{.kernel = "packed", .block = 256},
                                  Variant{.kernel = "vendor", .block = 512},
                                  Variant{.kernel = "dots"},
                                  Variant{.kernel = "triangular"},
                                  Variant{.kernel = "halves", .block = 32},
                                  Variant{.kernel = "halves", .block = 128},
                                  Variant{.kernel = "cached", .block = 32},
                                  Variant{.kernel = "cached", .block = 128},
                                  Variant{.kernel = "streamed", .block = 64},
                                  Variant{.kernel = "streamed", .block = 128},
                                  Variant{.kernel = "streamed", .block = 256},
                                  Variant{.kernel = "lines", .block = 16},
                                  Variant{.kernel = "lines", .block = 32},
                                  Variant{.kernel = "exchange", .block = 32},
                                  Variant{.kernel = "exchange", .block = 64}};
  return all;
}

bool supports_blas(const Problem& problem, const Variant& variant) {
  const Schedule* schedule = schedule_of(variant);
  return schedule == nullptr ? variant.kernel == "general" : schedule->supports(problem);
}

void run_blas(const BlasPlanners& planners, const BlasCall& call, const Variant& chosen, int threads) {
  const Variant variant = suited_to_layout(chosen, call);
  if (!is_worth_threads(call.problem)) threads = 1;
  if constexpr (has_vendor) {
    if (variant.kernel == "vendor" && run_vendor_blocks(call, variant.block, threads)) return;
  }
  const auto try_to_run = [&](const BlasJob& job) { return run_job(job, call, variant.block, threads); };
  const Schedule* schedule = schedule_of(variant);
  if (schedule != nullptr && try_to_run((planners.*schedule->planner)(call.problem, variant.block))) return;
  // The general kernel needs no scratch.
  std::ignore = try_to_run(plan_blas_general(call.problem));
}

}  // namespace basalt::cpu
