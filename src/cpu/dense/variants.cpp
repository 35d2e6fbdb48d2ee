#include "cpu/dense/variants.hpp"

#include <tuple>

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

}  // namespace

std::span<const Variant> dense_variants() { return {}; }

bool supports_dense(const Problem& problem, const Variant& variant) {
  return variant.kernel == "general" && has_general_dense_kernel(problem.routine);
}

void run_dense(const DenseCall& call, const Variant& variant, int threads) {
  const Problem& problem = call.problem;
  const auto job = with_value(problem.precision, [&]<class T>() {
    return Job<DenseCall>{run_general<T>, ColumnShare::tasks(problem)};
  });
  std::ignore = run_job(job, call, variant.block, is_worth_threads(problem, problem.n) ? threads : 1);
}

void run_step(Step step, const DenseCall& call, int threads) {
  const Problem& problem = call.problem;
  const auto job = with_value(
      problem.precision, [&]<class T>() { return Job<StepCall>{run_steps<T>, step_tasks(step, problem)}; });
  std::ignore = run_job(job, StepCall{step, call}, 0, is_worth_threads(problem, 1) ? threads : 1);
}

}  // namespace basalt::cpu
