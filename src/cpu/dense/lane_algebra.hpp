// Factorisations and solves on matrices of packs, one member a lane. Each entry is summed in a register and
// written once, since stores are scarcer than loads.
//
// Local structures are not const, or GCC may keep them in memory.
#pragma once

#include "cpu/dense/divisor_of.hpp"
#include "cpu/simd/pack.hpp"
#include "cpu/simd/prefetch.hpp"
#include "cpu/simd/register_blocks.hpp"
#include "kernels/dense_view.hpp"
#include "kernels/householder.hpp"
#include "kernels/pivoting.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Reads a complex pack into registers. GCC would read each part again for its second product.
template <class V>
BASALT_INLINE V loaded(const V& value) {
#ifdef __AVX2__
  if constexpr (is_complex<V>) {
    auto re = value.re.raw();
    auto im = value.im.raw();
    asm("" : "+v"(re), "+v"(im));
    return V(RealOf<V>::from_raw(re), RealOf<V>::from_raw(im));
  }
#endif
  return value;
}

template <class V>
BASALT_INLINE OperandView<V> upside_down(const OperandView<V>& a, Index rows) {
  return {&a.stored(rows - 1, 0), -a.row_step, a.column_step, a.conjugate};
}

template <class T>
struct LaneAlgebra {
  using V = PackOf<T>;
  using Real = LaneOf<T>;
  /// Row numbers from 0, or other real values.
  using Reals = Pack<Real>;
  using View = OperandView<V>;
  static constexpr int lanes = lanes_of<T>;
  using Ahead = Prefetcher<std::size_t{2} * lanes>;
  /// Enough sums to keep the multipliers busy.
  static constexpr int block = 8 / parts_of<T>;

  struct Span {
    Index first;
    Index end;
  };

  /// Returns whether any member has a zero pivot. A group that outgrows the first-level cache goes panel by
  /// panel, each first brought up to date with those before it.
  static BASALT_INLINE bool factor_lu(const View& a, Index m, Index n, Reals* pivots, Divisor<V>* divisors,
                                      Ahead& ahead) {
    constexpr Index cached_entries = (Index{40} << 10) / sizeof(V);
    const Index width = m * n <= cached_entries ? n : block;
    bool singular = false;
    for (Index left = 0; left < n; left += width) {
      const Index right = std::min(left + width, n);
      const Index done = std::min(left, m);
      if (left > 0) {
        swap(a.from(0, left), m, right - left, pivots, {0, done});
        eliminate(a, nullptr, 0, a.from(0, left), m, done, right - left, ahead);
      }
      singular |= factor_panel(a.origin, a.column_step, m, {left, right}, pivots, divisors, ahead);
      if (left > 0) swap(a, m, left, pivots, {done, std::min(right, m)});
    }
    return singular;
  }

  /// Returns whether any member may have failed.
  [[gnu::noinline]] static bool factor_cholesky(const View& matrix, Index n, Divisor<V>* divisors,
                                                Ahead& ahead) {
    View a = matrix;
    auto failed = Reals(0) > Reals(0);
    for (Index j = 0; j < n; ++j) {
      ahead.long_step();
      CholeskyPivot<Reals> pivot{};
      for_each_block<block>(n - j, [&](Index first, auto size) BASALT_INLINE_LAMBDA {
        View rows = a.from(j + first, 0);
        auto sums = block_of(size, [&](int i) BASALT_INLINE_LAMBDA { return rows.stored(i, j); });
        subtract(sums, rows, j,
                 [&](Index q) BASALT_INLINE_LAMBDA { return conjugate_if(true, a.stored(j, q)); });
        if (first == 0) pivot = CholeskyPivot<Reals>::of(real(sums[0]));
        repeat(size, [&](int i) BASALT_INLINE_LAMBDA { rows.stored(i, j) = sums[i] * pivot.reciprocal; });
      });
      a.stored(j, j) = V(pivot.diagonal);
      divisors[j] = {Reals(1), V(pivot.reciprocal)};
      failed = failed || is_zero(pivot.reciprocal);
    }
    return any(failed);
  }

  [[gnu::noinline]] static void factor_qr(const View& matrix, Index m, Index n, V* tau, Ahead& ahead) {
    View a = matrix;
    for (Index j = 0; j < std::min(m, n); ++j) {
      ahead.long_step();
      auto reflector = Householder<V>::of(a.stored(j, j), [&](Reals scale) BASALT_INLINE_LAMBDA {
        Reals squares(0);
        for (Index i = j + 1; i < m; ++i) squares = squares + squared_modulus(a.stored(i, j) * scale);
        return squares;
      });
      for (Index i = j + 1; i < m; ++i) a.stored(i, j) = reflector.divisor.divide(a.stored(i, j));
      a.stored(j, j) = reflector.beta;
      tau[j] = reflector.tau;
      if (j + 1 < n)
        reflect(a.from(j, j), conjugate_if(true, reflector.tau), a.from(j, j + 1), m - j, n - j - 1);
    }
  }

  /// C = (I - tau v v^H) C, where v is 1 and then the rest of the first column of `reflector`.
  [[gnu::noinline]] static void reflect(const View& reflector, V tau, const View& target, Index rows,
                                        Index columns) {
    View v = reflector;
    View c = target;
    for_each_block<block>(columns, [&](Index first, auto size) BASALT_INLINE_LAMBDA {
      View some = c.from(0, first);
      auto weights = block_of(size, [&](int j) BASALT_INLINE_LAMBDA { return some.stored(0, j); });
      subtract(weights, some.from(1, 0).transposed(), rows - 1, [&](Index i) BASALT_INLINE_LAMBDA {
        return zero<V>() - conjugate_if(true, v.stored(i + 1, 0));
      });
      repeat(size, [&](int j) BASALT_INLINE_LAMBDA {
        weights[j] = tau * weights[j];
        some.stored(0, j) = some.stored(0, j) - weights[j];
      });
      for (Index i = 1; i < rows; ++i) {
        V factor = v.stored(i, 0);
        repeat(size, [&](int j) BASALT_INLINE_LAMBDA {
          some.stored(i, j) = minus_product(some.stored(i, j), factor, weights[j]);
        });
      }
    });
  }

  /// X = inverse(L) X, where L is the identity from column `depth` on. Without `divisors`, which lie `step`
  /// apart, the diagonal is 1.
  [[gnu::noinline]] static void eliminate(const View& triangle, const Divisor<V>* divisors, Index step,
                                          const View& unknowns, Index n, Index depth, Index columns,
                                          Ahead& ahead) {
    View l = triangle;
    View x = unknowns.transposed();
    for_each_block<block>(columns, [&](Index first, auto size) BASALT_INLINE_LAMBDA {
      View some = x.from(first, 0);
      for (Index i = 0; i < n; ++i) {
        ahead.short_step();
        auto sums = block_of(size, [&](int j) BASALT_INLINE_LAMBDA { return some.stored(j, i); });
        subtract(sums, some, std::min(i, depth),
                 [&](Index q) BASALT_INLINE_LAMBDA { return l.stored(i, q); });
        if (divisors != nullptr) {
          Divisor<V> divisor = divisors[i * step];
          repeat(size, [&](int j) BASALT_INLINE_LAMBDA { sums[j] = divisor.divide(sums[j]); });
        }
        repeat(size, [&](int j) BASALT_INLINE_LAMBDA { some.stored(j, i) = sums[j]; });
      }
    });
  }

  static BASALT_INLINE void solve_lower(const View& l, const Divisor<V>* divisors, const View& x, Index n,
                                        Index columns, Ahead& ahead) {
    eliminate(l, divisors, 1, x, n, n, columns, ahead);
  }

  static BASALT_INLINE void solve_upper(const View& u, const Divisor<V>* divisors, const View& x, Index n,
                                        Index columns, Ahead& ahead) {
    eliminate(u.reversed(n), divisors == nullptr ? nullptr : divisors + n - 1, -1, upside_down(x, n), n, n,
              columns, ahead);
  }

  /// Makes the swaps of some steps, in their order or against it.
  [[gnu::noinline]] static void swap(const View& matrix, Index rows, Index columns, const Reals* pivots,
                                     Span steps, bool backwards = false) {
    View a = matrix;
    for_each_block<block>(columns, [&](Index first, auto size) BASALT_INLINE_LAMBDA {
      BASALT_NO_UNROLL
      for (Index turn = steps.first; turn < steps.end; ++turn) {
        const Index j = backwards ? steps.first + steps.end - 1 - turn : turn;
        swap_row(a.from(0, first), rows, size, j, pivots + j);
      }
    });
  }

 private:
  /// Crout's order.
  [[gnu::noinline]] static bool factor_panel(V* entries, Index ld, Index m, Span columns, Reals* pivots,
                                             Divisor<V>* divisors, Ahead& ahead) {
    View a(entries, 1, ld, false);
    const auto [left, right] = columns;
    auto singular = Reals(0) > Reals(0);
    for (Index j = left; j < std::min(m, right); ++j) {
      ahead.long_step();
      if (j > left) subtract_earlier(a.from(j, left), m - j, j - left, a.from(left, j));
      V pivot = a.stored(j, j);
      Reals row(static_cast<Real>(j));
      PivotSearch<V> search(pivot, row);
      for (Index i = j + 1; i < m; ++i) {
        row = row + Reals(1);
        pivot = select(search.offer(a.stored(i, j), row), a.stored(i, j), pivot);
      }
      pivots[j] = search.row;
      singular = singular || is_zero(pivot);
      auto divisor = divisors[j] = divisor_of(pivot);
      if (j + 1 < m) swap(a.from(0, left), m, right - left, pivots, {j, j + 1});
      for (Index i = j + 1; i < m; ++i) a.stored(i, j) = divisor.divide(a.stored(i, j));
      if (j > left)
        subtract_earlier(a.transposed().from(j + 1, left), right - j - 1, j - left,
                         a.transposed().from(left, j));
    }
    return any(singular);
  }

  /// sums(i) -= A(i, q) factor(q), for each q below `depth`.
  template <std::size_t Size, class Factor>
  static BASALT_INLINE void subtract(std::array<V, Size>& sums, const View& a, Index depth,
                                     const Factor& factor_at) {
    BASALT_NO_UNROLL
    for (Index q = 0; q < depth; ++q) {
      V factor = factor_at(q);
      repeat(Fixed<Size>(), [&](int i) BASALT_INLINE_LAMBDA {
        sums[i] = minus_product(sums[i], loaded(a.stored(i, q)), factor);
      });
    }
  }

  /// Takes from column j of A the product of its earlier columns with the first column of X.
  static BASALT_INLINE void subtract_earlier(View a, Index rows, Index j, View x) {
    for_each_block<block>(rows, [&](Index first, auto size) BASALT_INLINE_LAMBDA {
      View some = a.from(first, 0);
      auto sums = block_of(size, [&](int i) BASALT_INLINE_LAMBDA { return some.stored(i, j); });
      subtract(sums, some, j, [&](Index q) BASALT_INLINE_LAMBDA { return x.stored(q, 0); });
      repeat(size, [&](int i) BASALT_INLINE_LAMBDA { some.stored(i, j) = sums[i]; });
    });
  }

  /// Exchanges row j with each lane's `partner`, by blending it with the rows below or with each lane's
  /// partner, whichever are fewer.
  template <int Columns>
  static BASALT_INLINE void swap_row(View a, Index rows, Fixed<Columns> size, Index j, const Reals* partner) {
    const bool by_lanes = rows - j - 1 > lanes;
    const Index turns = by_lanes ? lanes : rows - j - 1;
    Reals turns_left = by_lanes ? Reals::lane_numbers() : *partner - Reals(static_cast<Real>(j + 1));
    auto own = block_of(size, [&](int c) BASALT_INLINE_LAMBDA { return a.stored(j, c); });
    BASALT_NO_UNROLL
    for (Index turn = 0; turn < turns; ++turn, turns_left = turns_left - Reals(1)) {
      View row = a.from(by_lanes ? static_cast<Index>(entry_of(partner, turn)) : j + 1 + turn, 0);
      const auto swaps = turns_left == Reals(0);
      repeat(size, [&](int c) BASALT_INLINE_LAMBDA {
        V other = row.stored(0, c);
        row.stored(0, c) = select(swaps, own[c], other);
        own[c] = select(swaps, other, own[c]);
      });
    }
    repeat(size, [&](int c) BASALT_INLINE_LAMBDA { a.stored(j, c) = own[c]; });
  }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
