// gtsv with a thread a system. The rows of U of neighbouring systems lie side by side in the workspace.
#include "kernels/tridiagonal.hpp"

#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

template <class T>
struct TridiagonalThread {
  using Scratch = NoScratch;
  TridiagonalCall call;
  Index first;
  Index count;

  BASALT_INLINE void operator()(Scratch& /*scratch*/, Index job) const {
    for_each_lane([&](int lane) {
      const Index own = job * full_team + lane;
      if (own < count) {
        solve_in_order(TridiagonalSystem<T>(call, first + own),
                       static_cast<TridiagonalRow<T>*>(call.workspace) + own, count);
      }
    });
  }
};

}  // namespace

void run_tridiagonal(int device, const TridiagonalCall& call, Index first_system, Index systems) {
  with_value(call.problem.precision, [&]<class T>() {
    launch(device, TridiagonalThread<T>{call, first_system, systems}, ceil_div(systems, full_team));
  });
}

}  // namespace basalt::openmp
