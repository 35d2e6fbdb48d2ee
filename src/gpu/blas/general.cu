#include "gpu/blas/general.hpp"
#include "gpu/team.hpp"
#include "kernels/blas_general.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T>
struct GeneralBlas {
  static constexpr int max_threads = 128;

  BlasCall call;
  BlasTasks tasks;

  BASALT_DEVICE void operator()() const {
    for (Index task = Thread::block(); task < tasks.count(); task += Thread::blocks()) {
      tasks.run<T>(Block{}, call, task);
    }
  }
};

}  // namespace

void run_blas_general(const Stream& stream, const BlasCall& call) {
  const Problem& problem = call.problem;
  const BlasTasks tasks(problem);
  const bool needs_one_warp = is_triangular(problem.routine) || problem.m * problem.n <= warp_size;
  with_value(problem.precision, [&]<class T>() {
    launch(stream, Grid{tasks.count(), needs_one_warp ? warp_size : GeneralBlas<T>::max_threads},
           GeneralBlas<T>{call, tasks});
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
