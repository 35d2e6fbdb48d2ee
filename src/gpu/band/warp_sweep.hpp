// One pass of a solve over L or U by a warp, with the rows in reach dealt out to its lanes.
#pragma once

#include "gpu/band/plans.hpp"
#include "kernels/band_window.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// One member's factors, and up to `Rhs` of its right-hand sides.
template <class T>
struct WarpSystem {
  MatrixView<T> factors;
  const Pivot* pivots;
  MatrixView<T> rhs;
  int rhs_count;
  bool conjugate;
};

/// The triangle has at most `Depth` * warp_size off-diagonals.
///
/// U is walked with rows and columns numbered from the end, which makes it lower triangular too. Columns go
/// in panels of warp_size. During panel p, lane t holds rows (p + r) * warp_size + t, for r from 0 to Depth.
template <class T, Triangle Part, bool Transposed, int Depth, int Rhs>
class WarpSweep {
  /// Deep columns come fewer at a time, which bounds the scratch and the code.
  static constexpr int strip = Depth <= 4 ? 8 : Depth <= 8 ? 4 : Depth <= 16 ? 2 : 1;
  static constexpr int stages = 4;
  static constexpr int height = Depth * warp_size;

 public:
  static constexpr int staged_entries = stages * strip * height;

  BASALT_DEVICE WarpSweep(const WarpSystem<T>& system, const BandShape<int>& shape, T* staged)
      : system_(system), shape_(shape), staged_(staged), strips_(ceil_div(shape.n, strip)) {}

  /// Returns what is wrong with the factors, as gbtrs's info.
  BASALT_DEVICE Info run() {
    const int panels = ceil_div(shape_.n, warp_size);
    int panel = Transposed ? panels - 1 : 0;
    int next_strip = Transposed ? strips_ - 1 : 0;
    BASALT_NO_UNROLL
    for (int ahead = 0; ahead < stages - 1; ++ahead) fetch(next_strip + ahead * direction);
    BASALT_UNROLL
    for (int r = 0; r <= Depth; ++r) rows_[r] = load_rows(panel + r);
    Head next_head = load_head(panel);

    BASALT_NO_UNROLL
    for (; 0 <= panel && panel < panels; panel += direction) {
      enter(panel, next_head);
      next_head = load_head(panel + direction);
      const Row next_rows = load_rows(Transposed ? panel - 1 : panel + Depth + 1);
      BASALT_NO_UNROLL
      for (; 0 <= next_strip && next_strip < strips_ && next_strip / strips_per_panel == panel;
           next_strip += direction) {
        Thread::wait_copies<stages - 2>();
        Warp::sync();
        fetch(next_strip + (stages - 1) * direction);
        solve(next_strip);
      }
      leave(panel, next_rows);
    }
    if constexpr (Transposed) {
      BASALT_UNROLL
      for (int r = 0; r < Depth; ++r) store_rows(r, rows_[r + 1]);
    }
    return Warp::reduce(info_, [](Info a, Info b) { return first_failure(a, b); });
  }

 private:
  static constexpr bool is_lower = Part == Triangle::Lower;
  static constexpr int direction = Transposed ? -1 : 1;
  static constexpr int strips_per_panel = warp_size / strip;

  using Row = Registers<T, Rhs>;
  /// What a column has besides its off-diagonal entries. Lane t loads that of a panel's column t.
  using Head = std::conditional_t<is_lower, Pivot, T>;

  [[nodiscard]] BASALT_DEVICE int own(int panel) const { return panel * warp_size + Warp::rank(); }
  [[nodiscard]] BASALT_DEVICE bool exists(int number) const { return 0 <= number && number < shape_.n; }
  [[nodiscard]] BASALT_DEVICE int index(int number) const {
    return is_lower ? number : shape_.n - 1 - number;
  }

  [[nodiscard]] BASALT_DEVICE Row load_rows(int panel) const {
    Row row;
    BASALT_UNROLL
    for (int c = 0; c < Rhs; ++c) {
      row[c] = exists(own(panel)) && c < system_.rhs_count ? system_.rhs(index(own(panel)), c) : zero<T>();
    }
    return row;
  }

  BASALT_DEVICE void store_rows(int panel, const Row& row) const {
    BASALT_UNROLL
    for (int c = 0; c < Rhs; ++c) {
      if (exists(own(panel)) && c < system_.rhs_count) system_.rhs(index(own(panel)), c) = row[c];
    }
  }

  [[nodiscard]] BASALT_DEVICE Head load_head(int panel) const {
    const int j = index(own(panel));
    if constexpr (is_lower) {
      return exists(j) ? system_.pivots[j] : 0;
    } else {
      return exists(j) ? system_.factors(j, j) : T(1);
    }
  }

  BASALT_DEVICE void enter(int panel, Head head) {
    const int j = index(own(panel));
    if constexpr (is_lower) {
      const bool is_valid = shape_.is_valid_pivot(head, j);
      if (!is_valid && exists(j)) info_ = bad_pivots;
      pivot_row_ = is_valid ? head - 1 - panel * warp_size : Warp::rank();
    } else {
      if (is_zero(head)) info_ = first_failure(info_, j + 1);
      diagonal_ = Divisor<T>::without_branch(conjugate_if(Transposed && system_.conjugate, head));
    }
  }

  /// Stores the rows that are finished, and takes in the next.
  BASALT_DEVICE void leave(int panel, const Row& next) {
    if constexpr (Transposed) {
      store_rows(panel + Depth, rows_[Depth]);
      BASALT_UNROLL
      for (int r = Depth; r > 0; --r) rows_[r] = rows_[r - 1];
      rows_[0] = next;
    } else {
      BASALT_UNROLL
      for (T& entry : rows_[0]) entry = divided(entry);
      store_rows(panel, rows_[0]);
      BASALT_UNROLL
      for (int r = 0; r < Depth; ++r) rows_[r] = rows_[r + 1];
      rows_[Depth] = next;
    }
  }

  /// Stages a strip's off-diagonal entries, nearest first, with zeros up to `height`.
  BASALT_DEVICE void fetch(int number) const {
    if (0 <= number && number < strips_) {
      constexpr int sign = is_lower ? 1 : -1;
      const int width = is_lower ? shape_.lower : shape_.reach;
      const int j = index(number * strip);
      const T* from = system_.factors.column(j) + j + sign * (1 + Warp::rank());
      T* to = strip_of(number) + Warp::rank();
      const int rows_left = shape_.n - 1 - number * strip - Warp::rank();
      BASALT_UNROLL
      for (int c = 0; c < strip; ++c) {
        BASALT_UNROLL
        for (int down = 0; down < height; down += warp_size) {
          Thread::copy_async(to + c * height + down, from + sign * down,
                             c < (down + Warp::rank() < width ? rows_left - down : 0));
        }
        from += sign * (system_.factors.ld + 1);
      }
    }
    Thread::commit_copies();
  }

  BASALT_DEVICE void solve(int number) {
    const int first_owner = number * strip & (warp_size - 1);
    const int below = Warp::rank() - first_owner;
    const T* own_entries = strip_of(number) + (below - 1);
    BASALT_UNROLL
    for (int i = 0; i < strip; ++i) {
      const int c = Transposed ? strip - 1 - i : i;
      // A lane meets this column in its first row if that is still to come, and in its last otherwise.
      Registers<T, Depth + 1> entries;
      BASALT_UNROLL
      for (int r = 0; r <= Depth; ++r) {
        const bool meets = r == 0 ? below > c : r < Depth || below <= c;
        const T entry = meets ? own_entries[c * (height - 1) + r * warp_size] : zero<T>();
        entries[r] = conjugate_if(Transposed && system_.conjugate, entry);
      }
      step(first_owner + c, below == c, entries);
    }
  }

  /// The column of the panel whose diagonal lies in lane `owner`.
  BASALT_DEVICE void step(int owner, bool is_owner, const Registers<T, Depth + 1>& entries) {
    const int pivot_row = is_lower ? Warp::shuffle(pivot_row_, owner) : 0;
    BASALT_UNROLL
    for (int c = 0; c < Rhs; ++c) {
      T& first = rows_[0][c];
      if constexpr (Transposed) {
        T sum = zero<T>();
        BASALT_UNROLL
        for (int r = Depth; r >= 0; --r) sum = minus_product(sum, entries[r], rows_[r][c]);
        sum = Warp::reduce(sum, [](T a, T b) { return a + b; });
        first = select(is_owner, divided(first + sum), first);
        if constexpr (is_lower) swap_rows(owner, is_owner, pivot_row, c);
      } else {
        const T known =
            is_lower ? swap_rows(owner, is_owner, pivot_row, c) : Warp::shuffle(divided(first), owner);
        BASALT_UNROLL
        for (int r = 0; r <= Depth; ++r) rows_[r][c] = minus_product(rows_[r][c], entries[r], known);
      }
    }
  }

  [[nodiscard]] BASALT_DEVICE T* strip_of(int number) const {
    return staged_ + (number & (stages - 1)) * strip * height;
  }

  [[nodiscard]] BASALT_DEVICE T divided(T entry) const {
    if constexpr (is_lower) {
      return entry;
    } else {
      return diagonal_.divide(entry);
    }
  }

  /// Both rows count from the panel's first. Returns what comes to `top`.
  BASALT_DEVICE T swap_rows(int top, bool holds_top, int other, int c) {
    T held = rows_[0][c];
    BASALT_UNROLL
    for (int r = 1; r <= Depth; ++r) held = select(other >= r * warp_size, rows_[r][c], held);
    const T rising = Warp::shuffle(held, other);
    const T sinking = Warp::shuffle(rows_[0][c], top);
    BASALT_UNROLL
    for (int r = 0; r <= Depth; ++r) {
      rows_[r][c] = select(other == r * warp_size + Warp::rank(), sinking, rows_[r][c]);
    }
    rows_[0][c] = select(holds_top, rising, rows_[0][c]);
    return rising;
  }

  const WarpSystem<T>& system_;
  const BandShape<int>& shape_;
  T* staged_;
  int strips_;
  Registers<Row, Depth + 1> rows_;
  int pivot_row_ = 0;
  Divisor<T> diagonal_{};
  Info info_ = 0;
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
