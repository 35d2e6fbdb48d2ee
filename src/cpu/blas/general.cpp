// The general kernel, a tile a task.
#include "cpu/blas/general.hpp"

#include "kernels/blas_general.hpp"

namespace basalt::cpu {
namespace {

template <class T>
void run(const BlasCall& call, int /*block*/, Index first, Index end, std::byte* /*scratch*/) noexcept {
  const BlasTasks tasks(call.problem);
  for (Index task = first; task < end; ++task) tasks.run<T>(SingleThread{}, call, task);
}

}  // namespace

Job<BlasCall> plan_blas_general(const Problem& problem) {
  return with_value(problem.precision,
                    [&]<class T>() { return Job<BlasCall>{run<T>, BlasTasks(problem).count()}; });
}

}  // namespace basalt::cpu
