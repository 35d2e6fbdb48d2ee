// One member at a time, in place and without vectors: for bands too narrow, and batches too small, to fill
// one.
#include "cpu/band/outcome.hpp"
#include "cpu/band/schedules.hpp"
#include "cpu/band/solve_sweeps.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// Returns whether the member may have failed.
template <class T>
bool run_member(const BandCall& call, const BandShape<>& shape, Index member) {
  const Problem& problem = call.problem;
  const MatrixView<T> a = band_of<T>(call, member);
  auto* pivots = call.pivots.at<Pivot>(member);
  const Steps steps{0, shape.steps()};
  const auto nothing = [](Index /*j*/) {};

  const bool factors = problem.routine != Routine::Gbtrs;
  if (factors) {
    T* x = problem.nrhs > 0 ? call.b.at<T>(member) : nullptr;
    const auto keep_pivot = [&](Index j, int offset) { pivots[j] = static_cast<Pivot>(j + 1 + offset); };
    if (factor_sweep(shape, a, x, steps, keep_pivot)) return true;
  } else if (!has_valid_pivots(shape, pivots)) {
    return true;
  }

  for (Index rhs = 0; rhs < problem.nrhs; ++rhs) {
    T* x = right_hand_sides_of<T>(call, member).column(rhs);
    const auto sweeps = solve_sweeps<1>(shape, problem.op, a, PivotOffsets{pivots}, MatrixView<T>{x, 0});
    const bool went_forward = factors && rhs == 0;
    conjugate_for(problem.op, x, shape.n);
    if ((!went_forward && sweeps.forward(steps, nothing)) || sweeps.backward(steps, nothing)) return true;
    conjugate_for(problem.op, x, shape.n);
  }
  return false;
}

template <class T>
void run(const BandCall& call, int /*block*/, Index first, Index end, std::byte* /*scratch*/) noexcept {
  const BandShape<> shape(call.problem);
  for (Index member = first; member < end; ++member) {
    conclude<T>(call, member, run_member<T>(call, shape, member), 0, call.problem.nrhs);
  }
}

}  // namespace

cpu::BandJob plan_scalar(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() { return cpu::BandJob{run<T>, problem.count}; });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
