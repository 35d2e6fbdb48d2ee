// The general kernel, a member a task.
#include "cpu/band/schedules.hpp"
#include "kernels/band_general.hpp"
#include "kernels/team.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <class T>
void run(const BandCall& call, int /*block*/, Index first, Index end, std::byte* /*scratch*/) noexcept {
  for (Index member = first; member < end; ++member) {
    run_band_general<T>(SingleThread{}, call, member, 0, call.problem.nrhs);
  }
}

}  // namespace

cpu::BandJob plan_general(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() { return cpu::BandJob{run<T>, problem.count}; });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
