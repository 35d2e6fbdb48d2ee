#include "kernels/blas_general.hpp"

#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

template <class T>
struct General {
  using Scratch = Team::Scratch;
  BlasCall call;
  BlasTasks tasks;

  BASALT_INLINE void operator()(Scratch& scratch, Index job) const { tasks.run<T>(Team(scratch), call, job); }
};

}  // namespace

void run_blas_general(int device, const BlasCall& call) {
  const BlasTasks tasks(call.problem);
  with_value(call.problem.precision,
             [&]<class T>() { launch(device, General<T>{call, tasks}, tasks.count(), 64); });
}

}  // namespace basalt::openmp
