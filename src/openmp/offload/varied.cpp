// Members of different sizes, a team each.
#include "kernels/varied.hpp"

#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

template <class T>
struct VariedTeam {
  using Scratch = Team::Scratch;
  VariedCall call;

  BASALT_INLINE void operator()(Scratch& scratch, Index member) const {
    run_varied<T>(Team(scratch), call, member);
  }
};

}  // namespace

void run_varied_members(int device, const VariedCall& call) {
  with_value(call.problem.precision, [&]<class T>() {
    launch(device, VariedTeam<T>{call}, call.problem.count, call.is_band() ? 32 : full_team);
  });
}

}  // namespace basalt::openmp
