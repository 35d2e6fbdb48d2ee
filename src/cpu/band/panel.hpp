// The columns that blocked LU factors at a time, with vectors down each, and their effect on the other
// strips.
#pragma once

#include <bit>

#include "cpu/band/column_solver.hpp"
#include "cpu/band/strips.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The pivot rule on a column of packs, from row `first` of the first one. Rows after the band must be zero.
template <class V, class Packs>
BASALT_INLINE int find_pivot_in_packs(const V* column, int first, Packs packs) {
  using Sizes = RealOf<V>;
  using Real = LaneOf<V>;
  constexpr int lanes = lanes_of<V>;
  const auto finished = Sizes::lane_numbers() < Sizes(static_cast<Real>(first));
  const auto sizes_of = [&](int pack) BASALT_INLINE_LAMBDA {
    return pack == 0 ? select(finished, Sizes(-1), magnitude(column[0])) : magnitude(column[pack]);
  };
  Sizes largest(0);
  repeat(packs, [&](int pack) BASALT_INLINE_LAMBDA { largest = larger(sizes_of(pack), largest); });
  largest = across_lanes(largest, [](Sizes a, Sizes b) BASALT_INLINE_LAMBDA { return larger(a, b); });
  if (std::isnan(magnitude(entry_of(column, first)))) [[unlikely]]
    return first;

  constexpr int packs_a_word = 64 / lanes;
  for (int start = 0;; start += packs_a_word) {
    std::uint64_t leaders = 0;
    const auto mark = [&](int i) BASALT_INLINE_LAMBDA {
      leaders |= to_bits(sizes_of(start + i) == largest) << (i * lanes);
    };
    if (packs <= packs_a_word) {
      repeat(packs, mark);
      return std::countr_zero(leaders);
    }
    repeat(std::min(packs - start, packs_a_word), mark);
    if (leaders != 0) return start * lanes + std::countr_zero(leaders);
  }
}

/// Rows and columns count from the panel's first diagonal entry. Only the multipliers stay in the panel: rows
/// of U go straight to the matrix, and leave junk behind.
template <class T>
class Panel {
  using Real = LaneOf<T>;
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr int parts = parts_of<T>;
  static constexpr int rows_together = BlockSizes<T>::rows_together;

 public:
  static constexpr int widest = 32;

  static Index scratch_packs(const BlockSizes<T>& sizes) {
    return Index{sizes.width} * ((sizes.height / lanes) | 1);
  }

  Panel(const BlockSizes<T>& sizes, V* scratch)
      : width_(sizes.width), ld_((sizes.height / lanes) | 1), packs_(scratch) {}

  /// Takes `rows` rows of a strip, as the columns from `first`.
  void load(int first, const V* strip, int rows) {
    rows_ = rows;
    const Index ld = ld_ * parts;
    for (int pack = 0; pack < rows / lanes; ++pack) {
      for (int part = 0; part < parts; ++part) {
        const Pack<Real>* from = as_reals(strip + pack * lanes) + part;
        Pack<Real>* to = as_reals(column(first) + pack) + part;
        move_transposed<Real>([&](int i) BASALT_INLINE_LAMBDA { return from[i * parts]; },
                              [&](int c, Pack<Real> entries) BASALT_INLINE_LAMBDA { to[c * ld] = entries; });
      }
    }
  }

  /// What step k needs to know of the matrix.
  struct Step {
    int k;
    /// The multipliers, and the columns of the panel after k, that the band has.
    int below;
    int right;
    /// The matrix, from this step's diagonal entry.
    MatrixView<T> a;
    /// The right-hand side from the panel's first row, or null; and where its entry of this step goes.
    V* x;
    T* solved;
  };

  /// Returns the pivot's offset from the diagonal.
  BASALT_INLINE int factor(const Step& step) {
    const int skipped = step.k / lanes;
    const int offset = with_size<2, 6>(rows_ / lanes - skipped, [&](auto packs) BASALT_INLINE_LAMBDA {
      return factor(step, skipped, packs);
    });
    // The update needs the earlier multipliers in the order of all the panel's swaps.
    const int pivot_row = step.k + offset;
    Real* top = reals_of(0, step.k);
    Real* other = reals_of(0, pivot_row);
    const Index ld = ld_ * lanes * parts;
    for (int c = 0; c < step.k; ++c) {
      for (int part = 0; part < parts; ++part)
        std::swap(top[c * ld + part * lanes], other[c * ld + part * lanes]);
    }
    pivot_rows_[step.k] = pivot_row;
    return offset;
  }

  /// Applies the first `steps` steps to strips, given from the panel's first row.
  template <std::size_t Count>
  [[gnu::noinline]] void update(const std::array<V*, Count> strips, int steps, int rows) const {
    for (int k = 0; k < steps; ++k) {
      for (V* strip : strips) std::swap(strip[k], strip[pivot_rows_[k]]);
    }
    for (int row = 0; row < rows; row += rows_together) update_rows(strips, row);
  }

  [[nodiscard]] T entry(int row, int c) const { return entry_of(column(c), row); }

 private:
  [[nodiscard]] BASALT_INLINE V* column(int c) const { return packs_ + c * ld_; }
  [[nodiscard]] BASALT_INLINE Real* reals_of(int c, int row) const {
    return reinterpret_cast<Real*>(column(c)) + row + (parts - 1) * (row & -lanes);
  }

  template <class Packs>
  BASALT_INLINE int factor(const Step step, int skipped, Packs packs) const {
    const Index ld = ld_;
    V* own = column(step.k) + skipped;
    const int top = step.k - skipped * lanes;
    const int pivot_row = std::min(find_pivot_in_packs(own, top, packs), top + step.below);
    const RowMarks<T> swapped(pivot_row);

    const T pivot = entry_of(own, pivot_row);
    const auto scalar_divisor = Divisor<T>::of(pivot);
    const Divisor<V> divisor{RealOf<V>(scalar_divisor.scale), spread<V>(scalar_divisor.reciprocal)};
    const V own_displaced = spread<V>(entry_of(own, top));
    const auto is_below = Pack<Real>::lane_numbers() > Pack<Real>(static_cast<Real>(top));
    repeat(packs, [&](int pack) BASALT_INLINE_LAMBDA {
      V entries = select(swapped.in_pack(pack), own_displaced, own[pack]);
      if (pack == 0) entries = select(is_below, entries, zero<V>());
      own[pack] = divisor.divide(entries);
    });

    const auto multipliers = held(own, packs);
    const auto eliminate = [&](V* other) BASALT_INLINE_LAMBDA {
      const T known = entry_of(other, pivot_row);
      const V displaced = spread<V>(entry_of(other, top));
      repeat(packs, [&](int pack) BASALT_INLINE_LAMBDA {
        other[pack] = minus_product(select(swapped.in_pack(pack), displaced, other[pack]), multipliers[pack],
                                    spread<V>(known));
      });
      return known;
    };
    BASALT_NO_UNROLL
    for (int c = 1; c <= step.right; ++c) step.a(0, c) = eliminate(own + c * ld);
    if (step.x != nullptr) *step.solved = eliminate(step.x + skipped);

    step.a(0, 0) = pivot;
    repeat(packs, [&](int pack) BASALT_INLINE_LAMBDA {
      const int first = top + 1 - pack * lanes;
      T* to = step.a.origin - top + pack * lanes;
      if (pack > 0 && first + step.below >= lanes) {
        store_pack(multipliers[pack], to, AllLanes());
      } else {
        store_pack(multipliers[pack], to, LaneRange{first, first + step.below});
      }
    });
    return pivot_row - top;
  }

  /// Subtracts the multiples of the rows of U above. Rows of the panel's own become rows of U by that.
  template <std::size_t Count>
  BASALT_INLINE void update_rows(const std::array<V*, Count>& strips, int row) const {
    constexpr Fixed<rows_together> rows;
    constexpr Fixed<static_cast<int>(Count)> columns;
    std::array<std::array<V, Count>, rows_together> sums;
    const auto for_each_sum = [&](const auto& function) BASALT_INLINE_LAMBDA {
      repeat(rows, [&](int i) BASALT_INLINE_LAMBDA {
        repeat(columns, [&](int s) BASALT_INLINE_LAMBDA { function(i, s); });
      });
    };
    // Blocks of rows begin at a pack, or end within one.
    const auto multiplier = [](const Real* block, int i) BASALT_INLINE_LAMBDA {
      return spread<V>(entry_of(reinterpret_cast<const V*>(block), i));
    };
    const Index ld = ld_ * lanes * parts;
    const Real* block = reals_of(0, row);

    for_each_sum([&](int i, int s) BASALT_INLINE_LAMBDA { sums[i][s] = strips[s][row + i]; });
    const int depth = std::min(row, width_);
    BASALT_NO_UNROLL
    for (int k = 0; k < depth; ++k, block += ld) {
      for_each_sum([&](int i, int s) BASALT_INLINE_LAMBDA {
        sums[i][s] = minus_product(sums[i][s], multiplier(block, i), strips[s][k]);
      });
    }
    if (row < width_) {
      repeat(rows, [&](int k) BASALT_INLINE_LAMBDA {
        for_each_sum([&](int i, int s) BASALT_INLINE_LAMBDA {
          if (i > k) sums[i][s] = minus_product(sums[i][s], multiplier(block + k * ld, i), sums[k][s]);
        });
      });
    }
    for_each_sum([&](int i, int s) BASALT_INLINE_LAMBDA { strips[s][row + i] = sums[i][s]; });
  }

  int width_;
  Index ld_;
  V* packs_;
  int rows_ = 0;
  std::array<int, widest> pivot_rows_{};
};

}  // namespace BASALT_TARGET
}  // namespace basalt
