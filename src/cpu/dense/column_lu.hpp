// LU and inversion of one member, in a padded copy.
#pragma once

#include <numeric>

#include "cpu/blas/blocks.hpp"
#include "cpu/dense/column_algebra.hpp"
#include "cpu/dense/row_swaps.hpp"
#include "kernels/pivoting.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
class ColumnLu {
  using Algebra = ColumnAlgebra<T>;
  using Real = LaneOf<T>;
  static constexpr Index side = entries_per_pack<T>;

 public:
  /// The rows of an inverse that are formed together.
  static constexpr Index strip_rows = std::min(most_tile_packs, 3) * side;

  ColumnLu(TileProducts<T>& products, MatrixView<T> a, Index m, Index n, Pivot* pivots)
      : products_(products), a_(a), m_(m), n_(n), pivots_(pivots) {}

  /// `column` has room for one.
  void factor(T* column) {
    const Index steps = std::min(m_, n_);
    factor(0, steps, column);
    if (steps < n_) eliminate(0, steps, n_);
  }

  [[nodiscard]] Info outcome() const {
    Info info = 0;
    for (Index j = 0; j < std::min(m_, n_); ++j)
      info = first_failure(info, lu_outcome(a_(j, j), pivots_[j], j, m_));
    return info;
  }

  /// Solves X A = I, which like LAPACK's getri makes the left residual small. `strip` has room for
  /// `strip_rows` of X, and the other two for n values.
  void invert(const OperandView<T>& x, T* strip, Divisor<T>* divisors, Pivot* sources) {
    std::iota(sources, sources + n_, 0);
    for (Index j = n_ - 1; j >= 0; --j) {
      exchange(sources[j], sources[pivots_[j] - 1]);
      divisors[j] = Divisor<T>::of(a_(j, j));
    }
    for (Index top = 0; top < n_; top += strip_rows) {
      const Index rows = std::min(strip_rows, n_ - top);
      const MatrixView<T> z{strip, padded<T>(rows)};
      std::fill_n(as_reals(strip), z.ld * n_ * parts_of<T>, 0);
      for (Index i = 0; i < rows; ++i) z(i, top + i) = T(1);
      divide_by_factors(z, top, divisors);
      for (Index j = 0; j < n_; ++j) {
        for_each_pack<T>(rows, [&](Index i, auto range) BASALT_INLINE_LAMBDA {
          store_entries(load_entries(&z(i, sources[j])), &x.stored(top + i, j), range);
        });
      }
    }
  }

 private:
  /// Columns `left` to `right`, by halves down to the width of a pack.
  void factor(Index left, Index right, T* column) {
    if (right - left <= side) return factor_panel(left, right, column);
    const Index middle = left + padded<T>((right - left) / 2);
    factor(left, middle, column);
    eliminate(left, middle, right);
    factor(middle, right, column);
    exchange_rows(operand_of(part_of(a_, 0, left)), m_, middle - left, pivots_, middle, right);
  }

  /// Brings columns `middle` to `right` up to date with steps `left` to `middle`.
  void eliminate(Index left, Index middle, Index right) {
    const MatrixView<T> u = part_of(a_, left, middle);
    exchange_rows(operand_of(part_of(a_, 0, middle)), m_, right - middle, pivots_, left, middle);
    products_.solve_unit_lower(part_of(a_, left, left), u, middle - left, right - middle);
    if (middle < m_) {
      products_.subtract(part_of(a_, middle, left), operand_of(u), part_of(a_, middle, middle),
                         padded<T>(m_) - middle, right - middle, middle - left);
    }
  }

  void factor_panel(Index left, Index right, T* multipliers) {
    const MatrixView<T> a = part_of(a_, left, left);
    const Index rows = padded<T>(m_) - left;
    const Index width = right - left;
    for (Index j = 0; j < width; ++j) {
      T* const column = a.column(j);
      const Index row = pivot_row(column, j, rows);
      const auto divisor = Divisor<T>::of(column[row]);
      pivots_[left + j] = static_cast<Pivot>(left + row + 1);
      for (Index c = 0; c < width; ++c) exchange(a(j, c), a(row, c));
      const Entries<T> head = load_entries(column);
      const auto is_below = entries_from<T>(j + 1);
      store_entries(select(is_below, divided(head, divisor), head), column);
      store_entries(select(is_below, divided(head, divisor), Entries<T>(0)), multipliers);
      for (Index i = side; i < rows; i += side) {
        const Entries<T> pack = divided(load_entries(column + i), divisor);
        store_entries(pack, column + i);
        store_entries(pack, multipliers + i);
      }
      if (j + 1 < width)
        Algebra::subtract_outer(multipliers, &a(j, j + 1), a.ld, part_of(a, 0, j + 1), rows, width - j - 1);
    }
  }

  /// From row `first` of the first pack. Each lane searches on its own, and then they are joined.
  static BASALT_INLINE Index pivot_row(const T* column, Index first, Index rows) {
    using Sizes = Entries<T>;
    const auto sizes_at = [&](Index i) BASALT_INLINE_LAMBDA {
      const Sizes parts = absolute(load_entries(column + i));
      return is_complex<T> ? parts + swap_parts(parts) : parts;
    };
    if (std::isnan(magnitude(column[first]))) [[unlikely]]
      return first;
    Sizes lane = Sizes::lane_numbers();
    const auto is_candidate = entries_from<T>(first);
    PivotSearch<Sizes> search(larger(select(is_candidate, sizes_at(0), Sizes(0)), Sizes(0)),
                              select(is_candidate, lane, Sizes(static_cast<Real>(first * parts_of<T>))));
    for (Index i = side; i < rows; i += side) {
      lane = lane + Sizes(lanes_of<T>);
      search.offer(sizes_at(i), lane);
    }
    const auto most = [](Sizes a, Sizes b) BASALT_INLINE_LAMBDA { return larger(a, b); };
    const Sizes negated =
        select(search.largest == across_lanes(search.largest, most), -search.row, -lane - Sizes(lanes_of<T>));
    return static_cast<Index>(-across_lanes(negated, most).first()) / parts_of<T>;
  }

  /// Z = Z inverse(L U), where Z's columns before `first` are zero.
  void divide_by_factors(MatrixView<T> z, Index first, const Divisor<T>* divisors) {
    constexpr Index step = most_tile_columns<T>(std::min(most_tile_packs, 3));
    const auto factors_at = [&](Index i, Index j) { return operand_of(part_of(a_, i, j)); };
    for (Index left = first; left < n_; left += step) {
      const Index right = std::min(left + step, n_);
      products_.subtract(part_of(z, 0, first), factors_at(first, left), part_of(z, 0, left), z.ld,
                         right - left, left - first);
      for (Index j = left; j < right; ++j)
        Algebra::combine(z.column(j), part_of(z, 0, left), factors_at(left, j), z.ld, j - left, divisors[j]);
    }
    for (Index right = n_; right > 0; right -= step) {
      const Index left = std::max<Index>(right - step, 0);
      products_.subtract(part_of(z, 0, right), factors_at(right, left), part_of(z, 0, left), z.ld,
                         right - left, n_ - right);
      for (Index j = right - 2; j >= left; --j)
        Algebra::combine(z.column(j), part_of(z, 0, j + 1), factors_at(j + 1, j), z.ld, right - j - 1,
                         {1, T(1)});
    }
  }

  TileProducts<T>& products_;
  MatrixView<T> a_;
  Index m_;
  Index n_;
  Pivot* pivots_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
