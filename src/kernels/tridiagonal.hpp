// Tridiagonal systems, and their elimination in LAPACK's order.
#pragma once

#include "kernels/blas_view.hpp"
#include "kernels/equations.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Row i, in unknowns i - 1, i and i + 1; or a row of U, which begins at its diagonal.
template <class V>
using TridiagonalRow = Equation<V, 4>;

template <class T>
class TridiagonalSystem {
 public:
  /// Rows past the last say that their unknowns are 0, with a pivot too large to be doubted.
  static constexpr LaneOf<T> padding =
      power_of_two<LaneOf<T>>(std::numeric_limits<LaneOf<T>>::max_exponent / 3);

  TridiagonalSystem() = default;
  BASALT_INLINE TridiagonalSystem(const TridiagonalCall& call, Index number)
      : TridiagonalSystem(call, call.problem.nrhs > 1 ? number / call.problem.nrhs : number, number) {}

  [[nodiscard]] BASALT_INLINE Index order() const { return call_->problem.n; }

  /// The three diagonals and the right-hand side, in the order of a row.
  [[nodiscard]] BASALT_INLINE T* array(int field) const { return arrays_[field]; }

  [[nodiscard]] BASALT_INLINE TridiagonalRow<T> row(Index i) const {
    const Index n = order();
    return {0 < i && i < n ? arrays_[0][(i - 1) * call_->lower.row_step] : zero<T>(),
            i < n ? arrays_[1][i * call_->diagonal.row_step] : T(+padding),
            i + 1 < n ? arrays_[2][i * call_->upper.row_step] : zero<T>(),
            i < n ? arrays_[3][i * call_->b.row_step] : zero<T>()};
  }

  BASALT_INLINE void store(Index i, T unknown) const {
    if (i < order() && call_->problem.nrhs > 0) arrays_[3][i * call_->b.row_step] = unknown;
  }

  BASALT_INLINE void report(Info info) const {
    if (info_ != nullptr) *info_ = info;
  }

 private:
  BASALT_INLINE TridiagonalSystem(const TridiagonalCall& call, Index member, Index number)
      : call_(&call),
        arrays_{call.lower.members.at<T>(member), call.diagonal.members.at<T>(member),
                call.upper.members.at<T>(member),
                call.b.members.at<T>(member) +
                    (number - member * systems_per_member(call.problem)) * call.b.column_step},
        info_(number == member * systems_per_member(call.problem) ? call.info + member : nullptr) {}

  const TridiagonalCall* call_;
  std::array<T*, 4> arrays_;
  /// Null in all but a member's first system.
  Info* info_;
};

/// Turns the rows of A into those of U.
template <class V>
class OrderedElimination {
 public:
  OrderedElimination() = default;
  BASALT_INLINE explicit OrderedElimination(const TridiagonalRow<V>& first)
      : open_{first[1], first[2], first[3]} {}

  /// Takes row j + 1, and gives row j of U.
  BASALT_INLINE TridiagonalRow<V> step(const TridiagonalRow<V>& next) {
    const TridiagonalRow<V> open{open_[0], open_[1], zero<V>(), open_[2]};
    const auto swaps = PivotSearch<V>(open[0], CountOf<V>(0)).offer(next[0], CountOf<V>(1));
    TridiagonalRow<V> pivot;
    pivot[0] = select(swaps, next[0], open[0]);
    const V multiplier = quotient(select(swaps, open[0], next[0]), pivot[0]);
    BASALT_UNROLL
    for (int c = 1; c < 4; ++c) {
      pivot[c] = select(swaps, next[c], open[c]);
      open_[c - 1] = minus_product(select(swaps, open[c], next[c]), multiplier, pivot[c]);
    }
    return pivot;
  }

 private:
  /// A true division makes x / x exactly 1, so that a Laplacian without a fixed end shows its zero pivot.
  static BASALT_INLINE V quotient(V dividend, V divisor) {
    if constexpr (is_complex<V>) {
      const V one(RealOf<V>(1));
      return select(is_zero(dividend + divisor), zero<V>() - one, Divisor<V>::of(divisor).divide(dividend));
    } else {
      return dividend / divisor;
    }
  }

  Equation<V, 3> open_;
};

/// Hands each row of U to `keep(j, row)`, up to the first zero pivot. Returns LAPACK's info.
template <class T, class Keep>
BASALT_INLINE Info eliminate_in_order(const TridiagonalSystem<T>& system, const Keep& keep) {
  OrderedElimination<T> elimination(system.row(0));
  BASALT_NO_UNROLL
  for (Index j = 0; j < system.order(); ++j) {
    const TridiagonalRow<T> row = elimination.step(system.row(j + 1));
    if (is_zero(row[0])) return static_cast<Info>(j + 1);
    keep(j, row);
  }
  return 0;
}

/// One thread's whole solve. Row j of U goes to `kept[j * step]`.
template <class T>
BASALT_INLINE void solve_in_order(const TridiagonalSystem<T>& system, TridiagonalRow<T>* kept, Index step) {
  const Info info =
      eliminate_in_order(system, [&](Index j, const TridiagonalRow<T>& row) { kept[j * step] = row; });
  system.report(info);
  std::array<T, 2> later{zero<T>(), zero<T>()};
  for (Index j = system.order() - 1; j >= 0; --j) {
    later = {info == 0 ? solve_for_first(kept[j * step], later) : not_a_number<T>(), later[0]};
    system.store(j, later[0]);
  }
}

/// The same for a regular system, without room for U. Each of its rows is worked out again from the nearest
/// of a few kept states, which takes O(n log n) steps in all.
template <class T>
BASALT_INLINE void solve_in_order_without_room(const TridiagonalSystem<T>& system) {
  constexpr int digits = 16;
  const auto rounded = [](Index j, int level) { return j >> (2 * level) << (2 * level); };
  // The states before row j, with 0, 1, 2, ... of its digits in base 4 cleared.
  std::array<OrderedElimination<T>, digits + 1> before;
  before[digits] = OrderedElimination<T>(system.row(0));
  std::array<T, 2> later{zero<T>(), zero<T>()};
  for (Index j = system.order() - 1; j >= 0; --j) {
    int level = j + 1 == system.order() ? digits : 1;
    while (level < digits && rounded(j, level) != rounded(j + 1, level)) ++level;
    for (; level > 0; --level) {
      before[level - 1] = before[level];
      BASALT_NO_UNROLL
      for (Index i = rounded(j, level); i < rounded(j, level - 1); ++i)
        before[level - 1].step(system.row(i + 1));
    }
    const TridiagonalRow<T> row = before[0].step(system.row(j + 1));
    // Only now is that row's right-hand side no longer needed.
    system.store(j + 1, later[0]);
    later = {solve_for_first(row, later), later[0]};
  }
  system.store(0, later[0]);
}

}  // namespace BASALT_TARGET
}  // namespace basalt
