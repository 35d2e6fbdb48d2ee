#include "gpu/dense/plans.hpp"
#include "gpu/kernels.hpp"
#include "kernels/dense_steps.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

Grid grid_of(Index tasks, int threads) {
  const int whole = round_up(threads, warp_size);
  return {tasks, whole, Block::scratch_bytes(whole)};
}

template <class T>
class GeneralDense {
 public:
  static constexpr int max_threads = 512;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    return grid_of(ColumnShare::tasks(problem), variant.threads);
  }

  GeneralDense(const DenseCall& call, const Variant& /*variant*/) : call_(call) {}

  BASALT_DEVICE void operator()() const {
    for (Index task = Thread::block(); task < ColumnShare::tasks(call_.problem); task += Thread::blocks())
      run_dense_general<T>(Block{}, call_, task);
  }

 private:
  DenseCall call_;
};

template <class T>
struct StepKernel {
  static constexpr int max_threads = 256;

  DenseCall call;
  Step step;

  BASALT_DEVICE void operator()() const {
    for (Index task = Thread::block(); task < step_tasks(step, call.problem); task += Thread::blocks())
      run_step<T>(Block{}, step, call, task);
  }
};

/// On a tiny member, a warp would spend most of its time finding its task.
template <class T>
struct TinyStepKernel {
  static constexpr int max_threads = 64;

  /// Scattered writes cost more than the scattered reads of gels's steps.
  static bool suits(Step step, const Problem& problem) {
    return problem.m * std::max(problem.n, problem.nrhs) <= (is_of_gels(step) ? 64 : 16);
  }

  DenseCall call;
  Step step;

  BASALT_DEVICE void operator()() const {
    for (Index task = Thread::block() * max_threads + Thread::rank(); task < step_tasks(step, call.problem);
         task += Thread::blocks() * max_threads)
      run_step<T>(SingleThread{}, step, call, task);
  }
};

}  // namespace

std::optional<DensePlan> plan_dense_general(const Problem& problem, const Variant& variant) {
  if (!has_general_dense_kernel(problem.routine)) return std::nullopt;
  return with_value(problem.precision,
                    [&]<class T>() { return plan_kernel<GeneralDense<T>, DenseCall>(problem, variant); });
}

void run(const Stream& stream, Step step, const DenseCall& call) {
  with_value(call.problem.precision, [&]<class T>() {
    using Tiny = TinyStepKernel<T>;
    const Index tasks = step_tasks(step, call.problem);
    if (Tiny::suits(step, call.problem))
      return launch(stream, Grid{ceil_div(tasks, Tiny::max_threads), Tiny::max_threads, 0}, Tiny{call, step});
    const int threads = call.problem.m <= warp_size ? warp_size : StepKernel<T>::max_threads;
    launch(stream, grid_of(tasks, threads), StepKernel<T>{call, step});
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
