// Solves for one right-hand side with vectors down the columns of the factors. The right-hand side is worked
// on in aligned packs, so that each load finds the whole of an earlier store; the factors are loaded to
// match.
#pragma once

#include "cpu/band/pack_column.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
class ColumnSolver {
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr std::size_t cache_bytes = std::size_t{1} << 20;

 public:
  static Index scratch_packs(const BandShape<>& shape) { return divide_up(shape.n, lanes); }

  ColumnSolver(const BandShape<>& shape, MatrixView<T> a, const Pivot* pivots, V* scratch)
      : shape_(shape),
        a_(a),
        pivots_(pivots),
        x_(scratch),
        stays_in_cache_(shape.n * (shape.reach + shape.lower) < Index{cache_bytes / sizeof(T)}) {}

  /// Each returns whether it met a zero on U's diagonal. The pivots must be valid.
  bool solve(Op op, T* b) const {
    if (op == Op::NoTrans) {
      if (shape_.lower > 0) solve_lower(b);
      return solve_triangle<Triangle::Upper>(b);
    }
    conjugate_for(op, b, shape_.n);
    const bool singular = solve_transposed<Triangle::Upper>(b);
    solve_lower_transposed(b);
    conjugate_for(op, b, shape_.n);
    return singular;
  }

  /// With the factor in one triangle of `a`, whose diagonal is positive.
  void solve_cholesky(Uplo uplo, T* b) const {
    if (uplo == Uplo::Lower) solve_triangle<Triangle::Lower>(b);
    conjugate_for(Op::ConjTrans, b, shape_.n);
    uplo == Uplo::Lower ? solve_transposed<Triangle::Lower>(b) : solve_transposed<Triangle::Upper>(b);
    store(b);
    conjugate_for(Op::ConjTrans, b, shape_.n);
    if (uplo == Uplo::Upper) solve_triangle<Triangle::Upper>(b);
  }

  /// A triangle with its diagonal: U, or Cholesky's L.
  template <Triangle Part>
  [[gnu::noinline]] bool solve_triangle(T* b) const {
    const ColumnSolver self = *this;
    constexpr Index step = outwards<Part>;
    load(b);
    bool singular = false;
    T top = b[wide_end<Part>()];
    for (Index j = wide_end<Part>(), end = narrow_end<Part>() + step; j != end; j += step) {
      if (!self.stays_in_cache_ || self.shape_.lower == 0 || Part == Triangle::Lower)
        self.fetch_triangle<Part>(j, step);
      const T* column = self.a_.column(j);
      singular |= is_zero(column[j]);
      const T solved = Divisor<T>::of(column[j]).divide(top);
      b[j] = solved;
      // The next step waits for one entry only, which goes ahead as a scalar.
      if (j + step != end) top = entry_of(self.x_, j + step);
      if (self.length<Part>(j) > 0) top = minus_product(top, column[j + step], solved);
      const Steps rows = self.beyond_neighbour<Part>(j);
      for_each_pack(column, rows.first, rows.end, [&](Index pack, V factors) BASALT_INLINE_LAMBDA {
        self.x_[pack] = minus_product(self.x_[pack], factors, spread<V>(solved));
      });
    }
    return singular;
  }

  void load(const T* b) const {
    for_each_pack(b, 0, shape_.n, [&](Index pack, V entries) BASALT_INLINE_LAMBDA { x_[pack] = entries; });
  }

 private:
  /// From the diagonal along a column of a triangle.
  template <Triangle Part>
  static constexpr Index outwards = Part == Triangle::Lower ? 1 : -1;
  /// The triangle's column that has only its diagonal entry, and the one at the other end.
  template <Triangle Part>
  [[nodiscard]] BASALT_INLINE Index narrow_end() const {
    return Part == Triangle::Lower ? shape_.n - 1 : 0;
  }
  template <Triangle Part>
  [[nodiscard]] BASALT_INLINE Index wide_end() const {
    return shape_.n - 1 - narrow_end<Part>();
  }
  template <Triangle Part>
  [[nodiscard]] BASALT_INLINE Index length(Index j) const {
    return Part == Triangle::Lower ? shape_.below(j) : shape_.above(j);
  }
  /// The rows of column j, but for the diagonal and the one next to it.
  template <Triangle Part>
  [[nodiscard]] BASALT_INLINE Steps beyond_neighbour(Index j) const {
    return Part == Triangle::Lower ? Steps{j + 2, j + 1 + length<Part>(j)}
                                   : Steps{j - length<Part>(j), j - 1};
  }
  template <Triangle Part>
  BASALT_INLINE void fetch_triangle(Index j, Index direction) const {
    Part == Triangle::Lower ? fetch_ahead(j, direction, 0, shape_.lower)
                            : fetch_ahead(j, direction, -shape_.reach, 0);
  }

  void store(T* b) const {
    for (Index i = 0; i < shape_.n; i += lanes)
      store_pack(x_[pack_of<T>(i)], b + i,
                 LaneRange{0, static_cast<int>(std::min<Index>(shape_.n - i, lanes))});
  }

  BASALT_INLINE void set_entry(Index row, T value) const {
    const Index pack = pack_of<T>(row);
    x_[pack] =
        select(RowMarks<T>(static_cast<int>(row - pack * lanes)).in_pack(0), spread<V>(value), x_[pack]);
  }

  BASALT_INLINE T minus_dot(T sum, const T* column, Index first, Index end) const {
    // Two sums take turns, to halve the chain of dependent additions.
    V older = zero<V>();
    V newer = zero<V>();
    for_each_pack(column, first, end, [&](Index pack, V factors) BASALT_INLINE_LAMBDA {
      older = std::exchange(newer, minus_product(older, factors, x_[pack]));
    });
    return sum + sum_of_lanes(older + newer);
  }

  /// Prefetches diagonals `top` to `bottom` of the column that is some steps from j in `direction`.
  BASALT_INLINE void fetch_ahead(Index j, Index direction, Index top, Index bottom) const {
    const Index column = j + 12 * direction;
    prefetch(&a_(column + top, column), (bottom - top + 1) * Index{sizeof(T)});
  }

  [[gnu::noinline]] void solve_lower(T* b) const {
    const ColumnSolver self = *this;
    load(b);
    for (Index j = 0; j < self.shape_.n; ++j) {
      self.fetch_ahead(j, 1, self.stays_in_cache_ ? -self.shape_.reach : 1, self.shape_.lower);
      const Index pivot_row = self.pivots_[j] - 1;
      const T known = entry_of(self.x_, pivot_row);
      const V displaced = spread<V>(entry_of(self.x_, j));
      b[j] = known;
      const Index first_pack = pack_of<T>(j);
      const RowMarks<T> swapped(static_cast<int>(pivot_row - first_pack * lanes));
      for_each_pack(self.a_.column(j), j + 1, j + 1 + self.shape_.below(j),
                    [&](Index pack, V factors) BASALT_INLINE_LAMBDA {
                      const V entries = select(swapped.in_pack(static_cast<int>(pack - first_pack)),
                                               displaced, self.x_[pack]);
                      self.x_[pack] = minus_product(entries, factors, spread<V>(known));
                    });
    }
  }

  /// Leaves its result in the packs.
  template <Triangle Part>
  [[gnu::noinline]] bool solve_transposed(const T* b) const {
    const ColumnSolver self = *this;
    constexpr Index back = outwards<Part>;
    std::fill_n(x_, scratch_packs(shape_), zero<V>());
    bool singular = false;
    T newest = zero<T>();
    for (Index first = narrow_end<Part>(), j = first, end = wide_end<Part>() - back; j != end; j -= back) {
      if (Part == Triangle::Upper && self.stays_in_cache_) {
        self.fetch_ahead(j, 1, -self.shape_.reach, self.shape_.lower);
      } else if (!self.stays_in_cache_) {
        self.fetch_triangle<Part>(j, -back);
      }
      const T* column = self.a_.column(j);
      const Steps rows = self.beyond_neighbour<Part>(j);
      T sum = self.minus_dot(b[j], column, rows.first, rows.end);
      // The newest entry joins the packs only now, so that their sum need not wait for it.
      if (j != first) self.set_entry(j + back, newest);
      if (self.length<Part>(j) > 0) sum = minus_product(sum, column[j + back], newest);
      singular |= is_zero(column[j]);
      newest = Divisor<T>::of(column[j]).divide(sum);
    }
    set_entry(wide_end<Part>(), newest);
    return singular;
  }

  [[gnu::noinline]] void solve_lower_transposed(T* b) const {
    const ColumnSolver self = *this;
    for (Index j = shape_.n - 1; j >= 0; --j) {
      if (!self.stays_in_cache_) self.fetch_ahead(j, -1, 1, self.shape_.lower);
      const Index pivot_row = self.pivots_[j] - 1;
      const T sum =
          self.minus_dot(entry_of(self.x_, j), self.a_.column(j), j + 1, j + 1 + self.shape_.below(j));
      self.set_entry(j, entry_of(self.x_, pivot_row));
      self.set_entry(pivot_row, sum);
    }
    store(b);
  }

  BandShape<> shape_;
  MatrixView<T> a_;
  const Pivot* pivots_;
  V* x_;
  /// If so, the first sweep fetches whole columns, for itself and for the second.
  bool stays_in_cache_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
