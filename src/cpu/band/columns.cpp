// gbtrs with vectors down the columns, for wide bands. A task is one right-hand side of one member.
#include "cpu/band/column_solver.hpp"
#include "cpu/band/outcome.hpp"
#include "cpu/band/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <class T>
void run(const BandCall& call, int /*block*/, Index first, Index end, std::byte* scratch) noexcept {
  const BandShape<> shape(call.problem);
  for (Index task = first; task < end; ++task) {
    const Index member = task / call.problem.nrhs;
    const Index rhs = task % call.problem.nrhs;
    const auto* pivots = call.pivots.at<Pivot>(member);
    const ColumnSolver<T> solver(shape, band_of<T>(call, member), pivots,
                                 reinterpret_cast<PackOf<T>*>(scratch));
    const bool suspect = !has_valid_pivots(shape, pivots) ||
                         solver.solve(call.problem.op, right_hand_sides_of<T>(call, member).column(rhs));
    conclude<T>(call, member, suspect, rhs, rhs + 1);
  }
}

}  // namespace

cpu::BandJob plan_columns(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() {
    const Index packs = ColumnSolver<T>::scratch_packs(BandShape<>(problem));
    return cpu::BandJob{run<T>, problem.count * problem.nrhs,
                        static_cast<std::size_t>(packs) * sizeof(PackOf<T>)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
