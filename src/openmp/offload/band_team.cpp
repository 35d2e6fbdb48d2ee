// Band LU and Cholesky of any shape, a team a matrix.
#include "kernels/band_cholesky.hpp"
#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

template <class T>
struct BandTeam {
  using Scratch = Team::Scratch;
  BandCall call;

  BASALT_INLINE void operator()(Scratch& scratch, Index job) const {
    run_band_share<T>(Team(scratch), call, job);
  }
};

}  // namespace

void run_band_team(int device, const BandCall& call, const Variant& variant) {
  with_value(call.problem.precision, [&]<class T>() {
    launch(device, BandTeam<T>{call}, BandShare::count(call.problem), variant.threads);
  });
}

}  // namespace basalt::openmp
