// Solves for one right-hand side with vectors down the columns of the factors. The right-hand side is worked
// on in aligned packs, so that each load finds the whole of an earlier store; the factors are loaded to
// match.
#pragma once

#include "cpu/band/sweeps.hpp"
#include "cpu/simd/moves.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Lanes that are marked where a vector of packs has row `row`.
template <class T>
class RowMarks {
  using Counts = Pack<LaneOf<T>>;

 public:
  BASALT_INLINE explicit RowMarks(int row)
      : lanes_(Counts(static_cast<LaneOf<T>>(row)) - Counts::lane_numbers()) {}

  [[nodiscard]] BASALT_INLINE auto in_pack(int pack) const {
    return lanes_ == Counts(static_cast<LaneOf<T>>(pack * lanes_of<T>));
  }

 private:
  Counts lanes_;
};

template <class T>
class ColumnSolver {
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;

 public:
  static Index scratch_packs(const BandShape<>& shape) { return divide_up(shape.n, lanes); }

  ColumnSolver(const BandShape<>& shape, MatrixView<T> a, const Pivot* pivots, V* scratch)
      : shape_(shape), a_(a), pivots_(pivots), x_(scratch) {}

  /// Each returns whether it met a zero on U's diagonal. The pivots must be valid.
  bool solve(Op op, T* b) const {
    if (op == Op::NoTrans) {
      solve_lower(b);
      return solve_upper(b);
    }
    conjugate_for(op, b, shape_.n);
    const bool singular = solve_upper_transposed(b);
    solve_lower_transposed(b);
    conjugate_for(op, b, shape_.n);
    return singular;
  }

  [[gnu::noinline]] bool solve_upper(T* b) const {
    const ColumnSolver self = *this;
    load(b);
    bool singular = false;
    T top = b[shape_.n - 1];
    for (Index j = shape_.n - 1; j >= 0; --j) {
      const T* column = self.a_.column(j);
      const Index above = self.shape_.above(j);
      singular |= is_zero(column[j]);
      const T solved = Divisor<T>::of(column[j]).divide(top);
      b[j] = solved;
      // The next step waits for one entry only, which goes ahead as a scalar.
      if (j > 0) top = entry_of(self.x_, j - 1);
      if (above > 0) top = minus_product(top, column[j - 1], solved);
      for_each_pack(column, j - above, j - 1, [&](Index pack, V factors) BASALT_INLINE_LAMBDA {
        self.x_[pack] = minus_product(self.x_[pack], factors, spread<V>(solved));
      });
    }
    return singular;
  }

  void load(const T* b) const {
    for_each_pack(b, 0, shape_.n, [&](Index pack, V entries) BASALT_INLINE_LAMBDA { x_[pack] = entries; });
  }

 private:
  static BASALT_INLINE Index pack_of(Index row) {
    return static_cast<Index>(static_cast<std::size_t>(row) / lanes);
  }

  /// Calls `use(pack, entries)` for the packs that have any of rows `first` to `end`. Other rows are zero.
  template <class Use>
  static BASALT_INLINE void for_each_pack(const T* column, Index first, Index end, const Use& use) {
    if (first >= end) return;
    Index pack = pack_of(first);
    const Index last = pack_of(end - 1);
    const auto first_lane = static_cast<int>(first - pack * lanes);
    const auto end_lane = static_cast<int>(end - last * lanes);
    use(pack, load_pack(column + pack * lanes, LaneRange{first_lane, pack == last ? end_lane : lanes}));
    if (pack == last) return;
    BASALT_NO_UNROLL
    for (++pack; pack < last; ++pack) use(pack, load_pack(column + pack * lanes, AllLanes()));
    use(last, load_pack(column + last * lanes, LaneRange{0, end_lane}));
  }

  BASALT_INLINE void set_entry(Index row, T value) const {
    const Index pack = pack_of(row);
    x_[pack] =
        select(RowMarks<T>(static_cast<int>(row - pack * lanes)).in_pack(0), spread<V>(value), x_[pack]);
  }

  BASALT_INLINE T minus_dot(T sum, const T* column, Index first, Index end) const {
    V sums = zero<V>();
    for_each_pack(column, first, end, [&](Index pack, V factors) BASALT_INLINE_LAMBDA {
      sums = minus_product(sums, factors, x_[pack]);
    });
    return sum + sum_of_lanes(sums);
  }

  /// The first sweep fetches whole columns, for itself and for the second.
  BASALT_INLINE void fetch_ahead(Index j) const {
    constexpr Index distance = 16;
    prefetch(&a_(j + distance - shape_.reach, j + distance),
             (shape_.reach + shape_.lower + 1) * Index{sizeof(T)});
  }

  [[gnu::noinline]] void solve_lower(T* b) const {
    const ColumnSolver self = *this;
    load(b);
    for (Index j = 0; j < self.shape_.n; ++j) {
      self.fetch_ahead(j);
      const Index pivot_row = self.pivots_[j] - 1;
      const T known = entry_of(self.x_, pivot_row);
      const V displaced = spread<V>(entry_of(self.x_, j));
      b[j] = known;
      const Index first_pack = pack_of(j);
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
  [[gnu::noinline]] bool solve_upper_transposed(const T* b) const {
    const ColumnSolver self = *this;
    std::fill_n(x_, scratch_packs(shape_), zero<V>());
    bool singular = false;
    T newest = zero<T>();
    for (Index j = 0; j < self.shape_.n; ++j) {
      self.fetch_ahead(j);
      const T* column = self.a_.column(j);
      const Index above = self.shape_.above(j);
      T sum = self.minus_dot(b[j], column, j - above, j - 1);
      // The newest entry joins the packs only now, so that their sum need not wait for it.
      if (j > 0) self.set_entry(j - 1, newest);
      if (above > 0) sum = minus_product(sum, column[j - 1], newest);
      singular |= is_zero(column[j]);
      newest = Divisor<T>::of(column[j]).divide(sum);
    }
    set_entry(shape_.n - 1, newest);
    return singular;
  }

  [[gnu::noinline]] void solve_lower_transposed(T* b) const {
    const ColumnSolver self = *this;
    for (Index j = shape_.n - 1; j >= 0; --j) {
      const Index pivot_row = self.pivots_[j] - 1;
      const T sum =
          self.minus_dot(entry_of(self.x_, j), self.a_.column(j), j + 1, j + 1 + self.shape_.below(j));
      self.set_entry(j, entry_of(self.x_, pivot_row));
      self.set_entry(pivot_row, sum);
    }
    for (Index i = 0; i < shape_.n; i += lanes) {
      store_pack(x_[pack_of(i)], b + i, LaneRange{0, static_cast<int>(std::min<Index>(shape_.n - i, lanes))});
    }
  }

  BandShape<> shape_;
  MatrixView<T> a_;
  const Pivot* pivots_;
  V* x_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
