// The dense routines' general kernels and Steps, with a thread or a team a task.
#include "kernels/dense_steps.hpp"
#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

template <class T>
struct DenseThread {
  using Scratch = NoScratch;
  DenseCall call;

  BASALT_INLINE void operator()(Scratch& /*scratch*/, Index job) const {
    for_each_lane([&](int lane) {
      const Index task = job * full_team + lane;
      if (task < ColumnShare::tasks(call.problem)) run_dense_general<T>(SingleThread{}, call, task);
    });
  }
};

template <class T>
struct DenseTeam {
  using Scratch = Team::Scratch;
  DenseCall call;

  BASALT_INLINE void operator()(Scratch& scratch, Index job) const {
    run_dense_general<T>(Team(scratch), call, job);
  }
};

template <class T>
struct StepTeam {
  using Scratch = Team::Scratch;
  DenseCall call;
  Step step;

  BASALT_INLINE void operator()(Scratch& scratch, Index job) const {
    run_step<T>(Team(scratch), step, call, job);
  }
};

}  // namespace

bool dense_supports(const Problem& problem, const Variant& variant) {
  return has_general_dense_kernel(problem.routine) &&
         (variant.kernel == "thread" || variant.kernel == "team");
}

void run_dense(int device, const DenseCall& call, const Variant& variant) {
  const Index tasks = ColumnShare::tasks(call.problem);
  with_value(call.problem.precision, [&]<class T>() {
    if (variant.kernel == "thread") {
      launch(device, DenseThread<T>{call}, ceil_div(tasks, full_team));
    } else {
      launch(device, DenseTeam<T>{call}, tasks, variant.threads);
    }
  });
}

void run_dense_step(int device, Step step, const DenseCall& call) {
  with_value(call.problem.precision, [&]<class T>() {
    launch(device, StepTeam<T>{call, step}, step_tasks(step, call.problem),
           call.problem.m <= 32 ? 32 : full_team);
  });
}

}  // namespace basalt::openmp
