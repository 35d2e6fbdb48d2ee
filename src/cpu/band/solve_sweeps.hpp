// Solves with band factors, a row at a time, on the values and pivots of sweeps.hpp.
#pragma once

#include "cpu/band/sweeps.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The two sweeps of a solve with A or its plain transpose, on `Count` columns of `x`. The factors may be
/// scalars where `x` has packs. `offset_of(j)` gives a pivot, and `before(j)` is called ahead of each step.
template <int Count, class V, class Factor, class OffsetOf>
class SolveSweeps {
 public:
  BASALT_INLINE SolveSweeps(const BandShape<>& shape, bool transposed, MatrixView<Factor> a,
                            OffsetOf offset_of, MatrixView<V> x)
      : shape_(shape), transposed_(transposed), a_(a), offset_of_(offset_of), x_(x) {}

  /// Both return whether they met a zero on U's diagonal.
  template <class Before>
  [[nodiscard]] BASALT_INLINE bool forward(Steps steps, const Before& before) const {
    if (transposed_) return substitute<1>(steps, before);
    for (Index j = steps.first; j < steps.end;) {
      const Index end = std::clamp(shape_.n - shape_.lower, j + 1, steps.end);
      with_size<0, most_unrolled / 2>(
          static_cast<int>(shape_.below(j)), [&](auto below) BASALT_INLINE_LAMBDA {
            for (; j < end; ++j) {
              before(j);
              eliminate<Count>(&x_(j, 0), x_.ld, offset_of_(j), below, &a_(j + 1, j));
            }
          });
    }
    return false;
  }

  template <class Before>
  [[nodiscard]] BASALT_INLINE bool backward(Steps steps, const Before& before) const {
    if (!transposed_) return substitute<-1>(steps, before);
    for (Index j = steps.end - 1; j >= steps.first; --j) {
      before(j);
      const auto below = static_cast<int>(shape_.below(j));
      Row row = row_of(j);
      for (int i = below; i > 0; --i) subtract(row, a_(j + i, j), row_of(j + i));
      repeat(columns, [&](int c) BASALT_INLINE_LAMBDA { place(row[c], &x_(j, c), offset_of_(j), below); });
    }
    return false;
  }

 private:
  using Row = std::array<V, Count>;
  static constexpr Fixed<Count> columns{};
  /// Several columns give a loop enough to do without unrolling.
  static constexpr int most_unrolled = Count == 1 ? 8 : -2;

  /// Solves with U going up (`Direction` -1), or with its transpose going down.
  template <int Direction, class Before>
  [[nodiscard]] BASALT_INLINE bool substitute(Steps steps, const Before& before) const {
    const Index along = Direction > 0 ? -1 : a_.ld;
    const auto known_at = [&](Index j) {
      return std::min(shape_.reach, Direction > 0 ? j : shape_.n - 1 - j);
    };
    auto singular = is_zero(Factor(RealOf<Factor>(1)));
    Index j = Direction > 0 ? steps.first : steps.end - 1;
    // The next step waits for this row, so it stays in registers and is subtracted last.
    Row newest = row_of(known_at(j) > 0 ? j - Direction : j);
    for (Index left = steps.end - steps.first; left > 0;) {
      const Index known = known_at(j);
      const Index alike = known == shape_.reach ? left : 1;
      left -= alike;
      with_size<0, most_unrolled>(static_cast<int>(known), [&](auto terms) BASALT_INLINE_LAMBDA {
        for (const Index end = j + alike * Direction; j != end; j += Direction) {
          before(j);
          const Factor* diagonal = &a_(j, j);
          Row row = row_of(j);
          subtract_older<Direction>(row, j, diagonal, along, terms);
          if (terms > 0) subtract(row, diagonal[along], newest);
          singular = singular || is_zero(*diagonal);
          const auto divisor = spread_divisor<V>(Divisor<Factor>::of(*diagonal));
          repeat(columns, [&](int c) BASALT_INLINE_LAMBDA { x_(j, c) = newest[c] = divisor.divide(row[c]); });
        }
      });
    }
    return any(singular);
  }

  /// Subtracts the multiples of rows 2 to `terms` before row j.
  template <int Direction, class Terms>
  BASALT_INLINE void subtract_older(Row& row, Index j, const Factor* diagonal, Index along,
                                    Terms terms) const {
    const auto subtract_term = [&](Row& sum, Index d) BASALT_INLINE_LAMBDA {
      subtract(sum, diagonal[d * along], row_of(j - d * Direction));
    };
    if constexpr (std::same_as<Terms, int>) {
      // A long sum is split, or each addition would wait for the last.
      constexpr Fixed<std::max(8 / (Count * parts_of<V>), 2) / 2> others;
      Index d = terms;
      if (d > 4 * others) {
        std::array<Row, others> sums;
        repeat(others, [&](int s) BASALT_INLINE_LAMBDA {
          repeat(columns, [&](int c) BASALT_INLINE_LAMBDA { sums[s][c] = zero<V>(); });
        });
        for (; d > others + 2; d -= others + 1) {
          subtract_term(row, d);
          repeat(others, [&](int s) BASALT_INLINE_LAMBDA { subtract_term(sums[s], d - 1 - s); });
        }
        repeat(others, [&](int s) BASALT_INLINE_LAMBDA {
          repeat(columns, [&](int c) BASALT_INLINE_LAMBDA { row[c] = row[c] + sums[s][c]; });
        });
      }
      for (; d > 1; --d) subtract_term(row, d);
    } else {
      repeat(Fixed<Terms::value - 1>(), [&](int i) BASALT_INLINE_LAMBDA { subtract_term(row, terms - i); });
    }
  }

  [[nodiscard]] BASALT_INLINE Row row_of(Index i) const {
    Row row;
    repeat(columns, [&](int c) BASALT_INLINE_LAMBDA { row[c] = x_(i, c); });
    return row;
  }

  static BASALT_INLINE void subtract(Row& row, const Factor& factor, const Row& known) {
    repeat(columns,
           [&](int c) BASALT_INLINE_LAMBDA { row[c] = minus_product(row[c], spread<V>(factor), known[c]); });
  }

  /// Sets `top[0]` to `value`, and swaps it with `top[offset]`.
  template <class Offset>
  static BASALT_INLINE void place(V value, V* top, Offset offset, int below) {
    if constexpr (std::same_as<Offset, int>) {
      top[0] = top[offset];
      top[offset] = value;
    } else {
      V first = value;
      Offset row(0);
      for (int i = 1; i <= below; ++i) {
        row = row + Offset(1);
        first = select(offset == row, top[i], first);
        top[i] = select(offset == row, value, top[i]);
      }
      top[0] = first;
    }
  }

  BandShape<> shape_;
  bool transposed_;
  MatrixView<Factor> a_;
  OffsetOf offset_of_;
  MatrixView<V> x_;
};

template <int Count, class V, class Factor, class OffsetOf>
BASALT_INLINE auto solve_sweeps(const BandShape<>& shape, Op op, MatrixView<Factor> a, OffsetOf offset_of,
                                MatrixView<V> x) {
  return SolveSweeps<Count, V, Factor, OffsetOf>(shape, op != Op::NoTrans, a, offset_of, x);
}

/// LAPACK's pivots as offsets.
struct PivotOffsets {
  const Pivot* pivots;

  BASALT_INLINE int operator()(Index j) const { return static_cast<int>(pivots[j] - 1 - j); }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
