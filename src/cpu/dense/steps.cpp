// The steps of composed routines that move whole matrices. A task is a ColumnShare.
#include "cpu/blas/blocks.hpp"
#include "cpu/dense/row_swaps.hpp"
#include "cpu/dense/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <class T, Step Kind>
void run(const DenseCall& call, int /*block*/, Index first, Index end, std::byte* /*scratch*/) noexcept {
  const Problem& problem = call.problem;
  const Index per_member = ColumnShare::per_member(problem);
  for (Index task = first; task < end;) {
    const ColumnShare share(problem, task);
    const Index tasks = std::min(end, (share.member + 1) * per_member) - task;
    const Index columns = std::min(tasks * ColumnShare::width, problem.nrhs - share.first);
    const OperandView<T> b = OperandView<T>(call.b, share.member).from(0, share.first);
    if constexpr (Kind == Step::Copy) {
      move_block(stored_a<T>(call, share.member).from(0, share.first), b, problem.m, columns);
    } else {
      exchange_rows(b, problem.m, columns, call.pivots.at<Pivot>(share.member), 0, problem.k,
                    Kind == Step::SwapBack);
    }
    task += tasks;
  }
}

}  // namespace

cpu::DenseJob plan_dense_step(Step step, const Problem& problem) {
  if (problem.m == 0 || problem.nrhs == 0) return {};
  return with_value(problem.precision, [&]<class T>() {
    cpu::DenseJob job{.tasks = ColumnShare::tasks(problem)};
    if (step == Step::Copy) job.run = run<T, Step::Copy>;
    if (step == Step::Swap) job.run = run<T, Step::Swap>;
    if (step == Step::SwapBack) job.run = run<T, Step::SwapBack>;
    return job;
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
