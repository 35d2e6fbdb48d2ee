// The general kernel, a share a task.
#include "cpu/band/schedules.hpp"
#include "kernels/band_cholesky.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <class T>
void run(const BandCall& call, int /*block*/, Index first, Index end, std::byte* /*scratch*/) noexcept {
  for (Index share = first; share < end; ++share) run_band_share<T>(SingleThread{}, call, share);
}

}  // namespace

cpu::BandJob plan_general(const Problem& problem, int /*block*/) {
  return with_value(problem.precision,
                    [&]<class T>() { return cpu::BandJob{run<T>, BandShare::count(problem)}; });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
