// The columns that blocked LU factors at a time, with vectors down each, and their effect on the other
// strips.
#pragma once

#include "cpu/band/pack_column.hpp"
#include "cpu/band/strips.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Rows and columns count from the panel's first diagonal entry. Only the multipliers stay in the panel: rows
/// of U go straight to the matrix, and leave junk behind.
template <class T>
class Panel {
  using Real = LaneOf<T>;
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr int parts = parts_of<T>;
  static constexpr int most_unrolled_packs = is_complex<T> ? 5 : 6;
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
    const Index ld = ld_ * parts;
    for (int pack = 0; pack < rows / lanes; ++pack) {
      for (int part = 0; part < parts; ++part) {
        const Pack<Real>* from = as_reals(strip + pack * lanes) + part;
        Pack<Real>* to = as_reals(column(first) + pack) + part;
        move_transposed<Real>([&](int i) BASALT_INLINE_LAMBDA { return from[Index{i} * parts]; },
                              [&](int c, Pack<Real> entries) BASALT_INLINE_LAMBDA { to[c * ld] = entries; });
      }
    }
  }

  /// The matrix, as the panel sees it from its first diagonal entry.
  struct Work {
    int steps;
    /// The rows and columns that the matrix has in the panel, and the band's diagonals.
    int rows;
    int columns;
    int lower;
    int reach;
    MatrixView<T> a;
    /// The right-hand side, or null; and where its finished entries go.
    V* x;
    T* solved;
  };

  /// Calls `before(k)` ahead of each step. Returns whether any pivot was zero.
  template <class Before>
  BASALT_INLINE bool factor(const Work work, const Before& before) {
    bool singular = false;
    for (int k = 0; k < work.steps;) {
      const int skipped = k / lanes;
      const int end = std::min(work.steps, k + lanes);
      const int needed = divide_up(std::min(end + work.lower, work.rows), lanes);
      with_size<2, most_unrolled_packs>(needed - skipped, [&](auto packs) BASALT_INLINE_LAMBDA {
        for (; k < end; ++k) {
          before(k);
          singular |= is_zero(step(work, k, skipped, packs));
        }
      });
    }
    // The update needs the multipliers in the order of all the panel's swaps.
    const Index ld = ld_ * lanes * parts;
    for (int k = 1; k < work.steps; ++k) {
      Real* top = reals_of(0, k);
      Real* other = reals_of(0, pivot_rows_[k]);
      for (Index at = 0; at < k * ld; at += ld) {
        for (Index part = 0; part < parts; ++part)
          std::swap(top[at + part * lanes], other[at + part * lanes]);
      }
    }
    return singular;
  }

  [[nodiscard]] BASALT_INLINE int pivot_row(int k) const { return pivot_rows_[k]; }

  /// Applies the first `steps` steps to strips, given from the panel's first row.
  template <std::size_t Count>
  [[gnu::noinline]] void update(const std::array<V*, Count> strips, int steps, int rows) const {
    for (int k = 0; k < steps; ++k) {
      for (V* strip : strips) std::swap(strip[k], strip[pivot_rows_[k]]);
    }
    for (int row = 0; row < rows; row += rows_together) update_rows(strips, row);
  }

 private:
  [[nodiscard]] BASALT_INLINE V* column(int c) const { return packs_ + c * ld_; }
  [[nodiscard]] BASALT_INLINE Real* reals_of(int c, int row) const {
    return reinterpret_cast<Real*>(column(c)) + row + (parts - 1) * (row & -lanes);
  }

  /// Step k, on `packs` packs of each column after the first `skipped`. Returns the pivot.
  template <class Packs>
  BASALT_INLINE T step(const Work& work, int k, int skipped, Packs packs) {
    const Index ld = ld_;
    V* own = column(k) + skipped;
    const int top = k - skipped * lanes;
    const int below = std::min(work.lower, work.rows - 1 - k);
    const PackSearch search(own, top, packs);
    const int pivot_row = std::min(search.row(), top + below);
    pivot_rows_[k] = skipped * lanes + pivot_row;
    const RowMarks<T> swapped(pivot_row);

    const T pivot = entry_of(own, pivot_row);
    const Divisor<V> divisor = search.divisor(pivot);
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
    T* diagonal = &work.a(k, k);
    const int right = std::min(work.columns - 1 - k, work.reach);
    BASALT_NO_UNROLL
    for (int c = 1; c <= right; ++c) diagonal[c * work.a.ld] = eliminate(own + c * ld);
    if (work.x != nullptr) work.solved[k] = eliminate(work.x + skipped);

    repeat(packs, [&](int pack) BASALT_INLINE_LAMBDA {
      const int first = top + 1 - pack * lanes;
      T* to = diagonal - top + pack * lanes;
      if (pack > 0 && first + below >= lanes) {
        store_pack(multipliers[pack], to, AllLanes());
      } else {
        store_pack(multipliers[pack], to, LaneRange{first, first + below});
      }
    });
    *diagonal = pivot;
    return pivot;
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

  std::array<int, widest> pivot_rows_{};
};

}  // namespace BASALT_TARGET
}  // namespace basalt
