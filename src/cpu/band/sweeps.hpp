// Band LU, a column at a time, on values that lie in memory in LAPACK's layout. A value is a
// scalar or a pack. Pivots are offsets from the diagonal: an int where all lanes agree, and otherwise a pack.
#pragma once

#include "cpu/simd/pack.hpp"
#include "cpu/simd/sizes.hpp"
#include "kernels/band_view.hpp"
#include "kernels/divisor.hpp"
#include "kernels/pivoting.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Up to this many subdiagonals, a step is unrolled.
inline constexpr int most_unrolled_rows = 6;

/// Steps `first` to `end`.
struct Steps {
  Index first;
  Index end;
};

template <class V, class T>
BASALT_INLINE Divisor<V> spread_divisor(const Divisor<T>& divisor) {
  return {RealOf<V>(divisor.scale), spread<V>(divisor.reciprocal)};
}

/// In `Count` columns from `top`: swaps rows 0 and `offset`, then subtracts multiples of row 0 from the rows
/// below it. `multipliers` may be scalars.
template <int Count, class V, class Offset, class Below, class Multipliers>
BASALT_INLINE void eliminate(V* top, Index ld, Offset offset, Below below, const Multipliers& multipliers) {
  constexpr bool by_address = std::same_as<Offset, int>;
  constexpr Fixed<Count> columns;
  std::array<V, Count> displaced;
  std::array<V, Count> known;
  repeat(columns, [&](int c) BASALT_INLINE_LAMBDA { known[c] = displaced[c] = top[c * ld]; });
  if constexpr (by_address) {
    repeat(columns, [&](int c) BASALT_INLINE_LAMBDA {
      known[c] = top[offset + c * ld];
      top[offset + c * ld] = displaced[c];
    });
  } else {
    Offset row(0);
    repeat(below, [&](int i) BASALT_INLINE_LAMBDA {
      row = row + Offset(1);
      const auto swapped = offset == row;
      repeat(columns,
             [&](int c) BASALT_INLINE_LAMBDA { known[c] = select(swapped, top[1 + i + c * ld], known[c]); });
    });
  }
  repeat(columns, [&](int c) BASALT_INLINE_LAMBDA { top[c * ld] = known[c]; });

  Offset row(0);
  repeat(below, [&](int i) BASALT_INLINE_LAMBDA {
    row = row + Offset(1);
    const V multiplier = spread<V>(multipliers[i]);
    repeat(columns, [&](int c) BASALT_INLINE_LAMBDA {
      V entry = top[1 + i + c * ld];
      if constexpr (!by_address) entry = select(offset == row, displaced[c], entry);
      top[1 + i + c * ld] = minus_product(entry, multiplier, known[c]);
    });
  });
}

/// Brings the pivot of a column to `diagonal` and makes the entries below it multipliers. Returns its offset.
template <class V, class Below>
BASALT_INLINE CountOf<V> factor_column(V* diagonal, Below below) {
  using Offset = CountOf<V>;
  constexpr bool by_address = std::same_as<Offset, int>;
  const V displaced = diagonal[0];
  V pivot = displaced;
  Offset row(0);
  PivotSearch<V> search(pivot, row);
  repeat(below, [&](int i) BASALT_INLINE_LAMBDA {
    row = row + Offset(1);
    pivot = select(search.offer(diagonal[1 + i], row), diagonal[1 + i], pivot);
  });
  if constexpr (by_address) {
    // Selecting among scalars would compile to branches, which random pivots defeat.
    pivot = diagonal[search.row];
    diagonal[search.row] = displaced;
  }
  diagonal[0] = pivot;

  const auto divisor = Divisor<V>::of(pivot);
  row = Offset(0);
  repeat(below, [&](int i) BASALT_INLINE_LAMBDA {
    row = row + Offset(1);
    V entry = diagonal[1 + i];
    if constexpr (!by_address) entry = select(search.row == row, displaced, entry);
    diagonal[1 + i] = divisor.divide(entry);
  });
  return search.row;
}

template <class V>
[[gnu::noinline]] void clear_fill_in(const BandShape<>& shape, MatrixView<V> a, Steps columns) {
  for (Index j = std::max(columns.first, shape.upper + 1); j < std::min(columns.end, shape.n); ++j) {
    const Index first = j - shape.above(j);
    V* fill_in = &a(first, j);
    with_size<1, 4>(static_cast<int>(std::min(j - shape.upper, shape.m) - first),
                    [&](auto rows) BASALT_INLINE_LAMBDA {
                      repeat(rows, [&](int i) BASALT_INLINE_LAMBDA { fill_in[i] = zero<V>(); });
                    });
  }
}

/// Applies the factored column of `diagonal` to `right` columns after it, and to `x` unless that is null.
template <class V, class Below>
BASALT_INLINE void apply_column(V* diagonal, Index ld, CountOf<V> offset, Below below, Index right, V* x) {
  const auto multipliers = held(diagonal + 1, below);
  V* top = diagonal + ld;
  if constexpr (std::same_as<Below, int>) {
    constexpr int together = is_complex<V> && vector_registers < 32 ? 2 : 4;
    for (; right >= together; right -= together, top += together * ld) {
      eliminate<together>(top, ld, offset, below, multipliers);
    }
  }
  BASALT_NO_UNROLL
  for (; right > 0; --right, top += ld) eliminate<1>(top, 0, offset, below, multipliers);
  if (x != nullptr) eliminate<1>(x, 0, offset, below, multipliers);
}

/// Factors, and applies each step to `x` unless that is null. Step j needs the columns up to j + reach.
/// `meanwhile(j, offset)` takes its pivot; other work put there runs while the step waits for its division.
/// Returns whether any pivot was zero.
template <class V, class Meanwhile>
BASALT_INLINE bool factor_sweep(const BandShape<>& shape, MatrixView<V> a, V* x, Steps steps,
                                const Meanwhile& meanwhile) {
  // Steps before this one are alike: the matrix cuts off nothing that they touch.
  const Index first_short = shape.reach < shape.lower + shape.upper
                                ? 0
                                : std::min({shape.m - shape.lower, shape.n - shape.reach, steps.end});
  auto singular = is_zero(V(RealOf<V>(1)));
  [[maybe_unused]] bool is_triangular = shape.upper == 0 && steps.first == 0;
  if (steps.first == 0 && shape.reach > shape.upper + 1) clear_fill_in(shape, a, {0, shape.reach});
  for (Index j = steps.first; j < steps.end;) {
    const bool is_whole = j < first_short;
    const Index end = is_whole ? first_short : j + 1;
    const Index right = std::min(shape.reach, shape.n - 1 - j);
    if (!is_whole && right == shape.reach && right > shape.upper)
      clear_fill_in(shape, a, {j + right, j + right + 1});
    with_size<0, most_unrolled_rows>(static_cast<int>(shape.below(j)), [&](auto below) BASALT_INLINE_LAMBDA {
      for (V* diagonal = &a(j, j); j < end; ++j, diagonal += a.ld + 1) {
        if (is_whole)
          repeat(below, [&](int i) BASALT_INLINE_LAMBDA { diagonal[i + right * a.ld] = zero<V>(); });
        const CountOf<V> offset = factor_column(diagonal, below);
        singular = singular || is_zero(*diagonal);
        meanwhile(j, offset);
        Index nonzero = right;
        if constexpr (std::same_as<CountOf<V>, int>) {
          // Until its rows are swapped, a lower triangular matrix needs no update, and its steps can overlap.
          is_triangular = is_triangular && offset == 0;
          if (is_triangular) [[unlikely]] {
            nonzero = 0;
          }
        }
        apply_column(diagonal, a.ld, offset, below, nonzero, x == nullptr ? nullptr : x + j);
      }
    });
  }
  return any(singular);
}

/// A solve with the conjugate transpose is one with the transpose, between two of these.
template <class V>
BASALT_INLINE void conjugate_for(Op op, V* values, Index count) {
  if constexpr (is_complex<V>) {
    for (Index i = 0; op == Op::ConjTrans && i < count; ++i) values[i].im = -values[i].im;
  }
}

}  // namespace BASALT_TARGET
}  // namespace basalt
