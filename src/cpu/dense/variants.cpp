#include "cpu/dense/variants.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/workspace.hpp"
#include "cpu/workers.hpp"
#include "kernels/dense_steps.hpp"

namespace basalt::cpu {
namespace {

template <class T>
void run_general(const DenseCall& call, int /*block*/, Index first, Index end,
                 std::byte* /*scratch*/) noexcept {
  for (Index task = first; task < end; ++task) run_dense_general<T>(SingleThread{}, call, task);
}

struct StepCall {
  Step step;
  const DenseCall& call;
};

template <class T>
void run_steps(const StepCall& given, int /*block*/, Index first, Index end,
               std::byte* /*scratch*/) noexcept {
  for (Index task = first; task < end; ++task)
    basalt::run_step<T>(SingleThread{}, given.step, given.call, task);
}

/// Whether so many operations on each entry take long enough, some microseconds, to pay for a parallel
/// region.
bool is_worth_threads(const Problem& problem, Index operations) {
  return static_cast<double>(problem.count) * static_cast<double>(problem.m + 4) *
             static_cast<double>(problem.n + problem.nrhs) * static_cast<double>(operations) >
         1e5;
}

/// A group of members must fit a cache, roughly.
bool suits_lanes(const Problem& problem) {
  constexpr Index most_entries = 16'384;
  const Index columns = problem.n + (problem.routine == Routine::Getri ? problem.n : problem.nrhs);
  return problem.routine != Routine::Gels && problem.m <= most_entries / std::max<Index>(columns, 1);
}

bool suits_columns(const Problem& problem, int block) {
  // The pivot search counts a column's reals in their own type.
  constexpr Index most_rows = Index{1} << 22;
  const bool reflects = problem.routine == Routine::Geqrf || problem.routine == Routine::Unmqr;
  return reflects ? block > 0 : block == 0 && !has_reflectors(problem.routine) && problem.m <= most_rows;
}

}  // namespace

std::span<const Variant> dense_variants() {
  static constexpr std::array all{Variant{.kernel = "dense_lanes"}, Variant{.kernel = "dense_columns"},
                                  Variant{.kernel = "dense_columns", .block = 8},
                                  Variant{.kernel = "dense_columns", .block = 16},
                                  Variant{.kernel = "dense_columns", .block = 32}};
  return all;
}

bool supports_dense(const Problem& problem, const Variant& variant) {
  if (variant.kernel == "dense_lanes") return suits_lanes(problem);
  if (variant.kernel == "dense_columns") return suits_columns(problem, variant.block);
  return variant.kernel == "general" && has_general_dense_kernel(problem.routine);
}

void run_dense(const DensePlanners& planners, const DenseCall& call, const Variant& variant, int threads) {
  const Problem& problem = call.problem;
  if (variant.kernel != "general") {
    const DenseJob job =
        (variant.kernel == "dense_lanes" ? planners.lanes : planners.columns)(problem, variant.block);
    if (run_job(job, call, variant.block, is_worth_threads(problem, problem.n / 8 + 1) ? threads : 1)) return;
    if (!has_general_dense_kernel(problem.routine)) refuse_workspace(job.scratch_bytes);
  }
  // The general kernel needs no scratch.
  const auto job = with_value(
      problem.precision, [&]<class T>() { return DenseJob{run_general<T>, ColumnShare::tasks(problem)}; });
  std::ignore = run_job(job, call, variant.block, is_worth_threads(problem, problem.n) ? threads : 1);
}

void run_step(const DensePlanners& planners, Step step, const DenseCall& call, int threads) {
  const Problem& problem = call.problem;
  if (!is_worth_threads(problem, 1)) threads = 1;
  if (const DenseJob job = planners.step(step, problem); job.run != nullptr) {
    std::ignore = run_job(job, call, 0, threads);
    return;
  }
  const auto job = with_value(
      problem.precision, [&]<class T>() { return Job<StepCall>{run_steps<T>, step_tasks(step, problem)}; });
  std::ignore = run_job(job, StepCall{step, call}, 0, threads);
}

}  // namespace basalt::cpu
