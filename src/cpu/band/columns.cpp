// In place, with vectors down the columns. This is gbtrs for wide bands, where a task is one right-hand side
// of one member. It also factors bands with few superdiagonals, where blocking would mostly move zeros about.
#include "cpu/band/column_solver.hpp"
#include "cpu/band/outcome.hpp"
#include "cpu/band/schedules.hpp"
#include "cpu/simd/outer_product.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// Returns whether any pivot was zero. `packs` has room for a column.
template <class T>
bool factor(const BandShape<> shape, MatrixView<T> a, Pivot* pivots, PackOf<T>* packs) {
  using V = PackOf<T>;
  constexpr int lanes = lanes_of<T>;
  bool singular = false;
  Index last_column = 0;  // Beyond it, the pivot rows so far hold only zeros.
  clear_fill_in(shape, a, {0, shape.reach});
  for (Index j = 0; j < shape.steps(); ++j) {
    clear_fill_in(shape, a, {j + shape.reach, j + shape.reach + 1});
    T* diagonal = &a(j, j);
    const auto rows = static_cast<int>(shape.below(j) + 1);
    for_each_pack(diagonal, 0, rows,
                  [&](Index pack, V entries) BASALT_INLINE_LAMBDA { packs[pack] = entries; });
    const PackSearch search(packs, 0, divide_up(rows, lanes));
    const int offset = search.row();
    const RowMarks<T> swapped(offset);
    pivots[j] = static_cast<Pivot>(j + 1 + offset);
    last_column = std::max(last_column, std::min(j + offset + shape.upper, shape.n - 1));

    const T pivot = diagonal[offset];
    singular |= is_zero(pivot);
    const Divisor<V> divisor = search.divisor(pivot);
    const V displaced = spread<V>(*diagonal);
    for_each_range<T>(1, rows, [&](Index pack, auto range) BASALT_INLINE_LAMBDA {
      const V entries = select(swapped.in_pack(static_cast<int>(pack)), displaced, packs[pack]);
      store_pack(divisor.divide(entries), diagonal + pack * lanes, range);
    });
    *diagonal = pivot;
    for (Index c = j + 1; c <= last_column; ++c) std::swap(a(j, c), a(j + offset, c));
    add_outer_product(
        diagonal + 1, rows - 1, [&](Index c) BASALT_INLINE_LAMBDA { return zero<T>() - a(j, j + 1 + c); },
        last_column - j, &a(j + 1, j + 1), a.ld, [](auto... /*place*/) {});
  }
  return singular;
}

Index tasks_a_member(const Problem& problem) { return problem.routine == Routine::Gbtrs ? problem.nrhs : 1; }

template <class T>
void run(const BandCall& call, int /*block*/, Index first, Index end, std::byte* scratch) noexcept {
  const Problem& problem = call.problem;
  const BandShape<> shape(problem);
  const bool factors = problem.routine != Routine::Gbtrs;
  auto* packs = reinterpret_cast<PackOf<T>*>(scratch);
  for (Index task = first; task < end; ++task) {
    const Index member = task / tasks_a_member(problem);
    const Index first_rhs = task % tasks_a_member(problem);
    const Index end_rhs = factors ? problem.nrhs : first_rhs + 1;
    const MatrixView<T> a = band_of<T>(call, member);
    auto* pivots = call.pivots.at<Pivot>(member);
    bool suspect = factors ? factor(shape, a, pivots, packs) : !has_valid_pivots(shape, pivots);
    for (Index rhs = first_rhs; rhs < end_rhs && !suspect; ++rhs) {
      suspect = ColumnSolver<T>(shape, a, pivots, packs)
                    .solve(problem.op, right_hand_sides_of<T>(call, member).column(rhs));
    }
    conclude<T>(call, member, suspect, first_rhs, end_rhs);
  }
}

}  // namespace

cpu::BandJob plan_columns(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() {
    const BandShape<> shape(problem);
    const Index packs =
        problem.nrhs > 0 ? ColumnSolver<T>::scratch_packs(shape) : divide_up(shape.below(0) + 1, lanes_of<T>);
    return cpu::BandJob{run<T>, problem.count * tasks_a_member(problem),
                        static_cast<std::size_t>(packs) * sizeof(PackOf<T>)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
