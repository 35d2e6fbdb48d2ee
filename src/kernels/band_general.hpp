// Band LU and its solves in place, for any shape and any team. The faster schedules fall back on these.
#pragma once

#include "kernels/band_view.hpp"
#include "kernels/divisor.hpp"
#include "kernels/pivoting.hpp"
#include "kernels/team.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
BASALT_INLINE void exchange(T& a, T& b) {
  const T old_a = a;
  a = b;
  b = old_a;
}

template <class T, class Team>
BASALT_INLINE Index find_pivot_row(const Team& team, const T* column, Index first, Index last) {
  using Search = PivotSearch<T, Index>;
  Search search(column[first], first);
  for (Index i = first + 1 + team.rank(); i <= last; i += team.size()) search.offer(column[i], i);
  return team.reduce(search, [](Search a, Search b) { return Search::merge(a, b); }).row;
}

/// Zeroes the diagonals that U has beyond A's, in columns `first` to `end`.
template <class T, class Team, class Int>
BASALT_INLINE void clear_fill_in(const Team& team, const BandShape<Int>& shape, MatrixView<T> a, Index first,
                                 Index end) {
  for_each_entry(team, shape.reach - shape.upper, end - first, [&](Index fill_row, Index column) {
    const auto j = static_cast<Int>(first + column);
    const auto i = static_cast<Int>(j - shape.reach + fill_row);
    if (shape.contains(i, j)) a(i, j) = zero<T>();
  });
}

/// A dense matrix is a band that fills it, except that its swaps also reach the multipliers.
enum class Storage : char { Band, Dense };

/// Returns the member's info.
template <Storage Stored = Storage::Band, class T, class Team>
BASALT_INLINE Info factor_band(const Team& team, const BandShape<>& shape, MatrixView<T> a, Pivot* pivots) {
  clear_fill_in(team, shape, a, 0, shape.factor_columns());
  team.sync();

  Info info = 0;
  Index last_column = 0;  // Beyond it, the pivot rows so far hold only zeros.
  for (Index j = 0; j < shape.steps(); ++j) {
    const Index pivot_row = find_pivot_row(team, a.column(j), j, j + shape.below(j));
    if (team.rank() == 0) pivots[j] = static_cast<Pivot>(pivot_row + 1);
    last_column = std::max(last_column, std::min(pivot_row + shape.upper, shape.n - 1));
    for (Index c = (Stored == Storage::Dense ? 0 : j) + team.rank(); c <= last_column; c += team.size())
      exchange(a(j, c), a(pivot_row, c));
    team.sync();

    if (info == 0 && is_zero(a(j, j))) info = static_cast<Info>(j + 1);
    const auto pivot = Divisor<T>::of(a(j, j));
    for (Index i = j + 1 + team.rank(); i <= j + shape.below(j); i += team.size()) {
      a(i, j) = pivot.divide(a(i, j));
    }
    team.sync();

    for_each_entry(team, shape.below(j), last_column - j, [&](Index row, Index column) {
      T& entry = a(j + 1 + row, j + 1 + column);
      entry = minus_product(entry, a(j + 1 + row, j), a(j, j + 1 + column));
    });
    team.sync();
  }
  return info;
}

/// gbtrs's info for a member.
template <class T, class Team>
BASALT_INLINE Info inspect_factors(const Team& team, const BandShape<>& shape, MatrixView<T> a,
                                   const Pivot* pivots) {
  Info info = 0;
  for (Index j = team.rank(); j < shape.steps(); j += team.size()) {
    if (is_zero(a(j, j))) info = first_failure(info, static_cast<Info>(j + 1));
    if (!shape.is_valid_pivot(pivots[j], j)) info = bad_pivots;
  }
  return first_failure_in(team, info);
}

template <class T, class Team>
BASALT_INLINE void solve_band_untransposed(const Team& team, const BandShape<>& shape, MatrixView<T> a,
                                           const Pivot* pivots, T* x) {
  const auto subtract_column = [&](Index j, Index first, Index last) {
    team.sync();
    const T known = x[j];
    for (Index i = first + team.rank(); i <= last; i += team.size())
      x[i] = minus_product(x[i], a(i, j), known);
    team.sync();
  };
  for (Index j = 0; j < shape.n; ++j) {
    if (team.rank() == 0) exchange(x[j], x[pivots[j] - 1]);
    subtract_column(j, j + 1, j + shape.below(j));
  }
  for (Index j = shape.n - 1; j >= 0; --j) {
    if (team.rank() == 0) x[j] = Divisor<T>::of(a(j, j)).divide(x[j]);
    subtract_column(j, j - shape.above(j), j - 1);
  }
}

template <class T, class Team>
BASALT_INLINE void solve_band_transposed(const Team& team, const BandShape<>& shape, MatrixView<T> a,
                                         const Pivot* pivots, bool conjugate, T* x) {
  const auto negated_dot = [&](Index j, Index first, Index last) {
    T sum = zero<T>();
    for (Index i = first + team.rank(); i <= last; i += team.size()) {
      sum = minus_product(sum, conjugate_if(conjugate, a(i, j)), x[i]);
    }
    return sum_over(team, sum);
  };
  for (Index j = 0; j < shape.n; ++j) {
    const T sum = negated_dot(j, j - shape.above(j), j - 1);
    if (team.rank() == 0) x[j] = Divisor<T>::of(conjugate_if(conjugate, a(j, j))).divide(x[j] + sum);
    team.sync();
  }
  for (Index j = shape.n - 1; j >= 0; --j) {
    const T sum = negated_dot(j, j + 1, j + shape.below(j));
    if (team.rank() == 0) {
      x[j] = x[j] + sum;
      exchange(x[j], x[pivots[j] - 1]);
    }
    team.sync();
  }
}

/// One member's share of a call: its factorisation, if the routine has one, and right-hand sides
/// `first_rhs` to `end_rhs`.
template <class T, class Team>
BASALT_INLINE void run_band_general(const Team& team, const BandCall& call, Index member, Index first_rhs,
                                    Index end_rhs) {
  const BandShape<> shape(call.problem);
  const MatrixView<T> a = band_of<T>(call, member);
  auto* pivots = call.pivots.at<Pivot>(member);
  const Info info = call.problem.routine == Routine::Gbtrs ? inspect_factors(team, shape, a, pivots)
                                                           : factor_band(team, shape, a, pivots);
  if (call.info != nullptr && team.rank() == 0 && first_rhs == 0) call.info[member] = info;

  for (Index rhs = first_rhs; rhs < end_rhs; ++rhs) {
    T* x = right_hand_sides_of<T>(call, member).column(rhs);
    if (info != 0) {
      fill_with_nan(team, x, shape.n);
    } else if (call.problem.op == Op::NoTrans) {
      solve_band_untransposed(team, shape, a, pivots, x);
    } else {
      solve_band_transposed(team, shape, a, pivots, call.problem.op == Op::ConjTrans, x);
    }
  }
}

}  // namespace BASALT_TARGET
}  // namespace basalt
