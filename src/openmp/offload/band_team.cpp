// Band LU of any shape, a team a matrix.
#include "kernels/band_general.hpp"
#include "openmp/offload/band_shares.hpp"
#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

template <class T>
struct BandTeam {
  using Scratch = Team::Scratch;
  BandCall call;

  BASALT_INLINE void operator()(Scratch& scratch, Index job) const {
    const BandShare share(call.problem, job);
    run_band_general<T>(Team(scratch), call, share.member, share.first_rhs, share.end_rhs);
  }
};

}  // namespace

void run_band_team(int device, const BandCall& call, const Variant& variant) {
  with_value(call.problem.precision, [&]<class T>() {
    launch(device, BandTeam<T>{call}, BandShare::count(call.problem), variant.threads);
  });
}

}  // namespace basalt::openmp
