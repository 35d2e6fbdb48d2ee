// One tile of A B. Slabs of A and B pass through the team's memory, and each lane sums a few entries.
#pragma once

#include "kernels/blas_view.hpp"
#include "openmp/offload/tile_grid.hpp"

namespace basalt::openmp {

template <class T, int Edge>
class TileProduct {
  /// The lanes form a square with this side. A slab has as many terms.
  static constexpr int side = 16;
  /// A lane has `each` squared sums, and moves `each` entries of a slab.
  static constexpr int each = Edge / side;
  using Slab = std::array<std::array<T, Edge + 1>, side>;
  using Few = std::array<T, each>;

 public:
  struct Scratch {
    Slab a;
    /// Transposed, like A's.
    Slab b;
  };

  BASALT_INLINE TileProduct(const BlasCall& call, const TilePlace& place)
      : call_(call),
        place_(place),
        rows_(static_cast<int>(std::min<Index>(Edge, call.problem.m - place.top))),
        columns_(static_cast<int>(std::min<Index>(Edge, call.problem.n - place.left))) {
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA { sums_[lane] = {}; });
  }

  /// Adds the terms from `first` to `end`.
  BASALT_INLINE void add(Scratch& scratch, Index first, Index end) {
    const OperandView<T> a(call_.a, place_.member);
    const OperandView<T> b(call_.b, place_.member);
    const bool a_is_by_rows = a.row_step != 1;
    const bool b_is_by_rows = b.column_step != 1;
    PerLane<Few> next_a;
    PerLane<Few> next_b;
    const auto fetch = [&](int lane, Index start) BASALT_INLINE_LAMBDA {
      const auto terms = static_cast<int>(std::min<Index>(side, end - start));
      const auto fetch_a = [&](const auto& entry) BASALT_INLINE_LAMBDA {
        for_each_moved(lane, a_is_by_rows, [&](int slot, int i, int l) BASALT_INLINE_LAMBDA {
          next_a[lane][slot] = i < rows_ && l < terms ? entry(place_.top + i, start + l) : zero<T>();
        });
      };
      if (is_mirrored(call_.problem.routine)) {
        fetch_a([&](Index i, Index l) BASALT_INLINE_LAMBDA { return entry_of_a(call_.problem, a, i, l); });
      } else {
        fetch_a(a);
      }
      for_each_moved(lane, b_is_by_rows, [&](int slot, int j, int l) BASALT_INLINE_LAMBDA {
        next_b[lane][slot] = j < columns_ && l < terms ? b(start + l, place_.left + j) : zero<T>();
      });
    };

    // Each round fetches a slab while it multiplies the one before.
    BASALT_NO_UNROLL
    for (Index start = first; start < end + side; start += side) {
      for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
        if (start < end) fetch(lane, start);
        if (start > first) multiply(scratch, lane);
      });
      sync_team();
      if (start >= end) break;
      for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
        for_each_moved(lane, a_is_by_rows,
                       [&](int slot, int i, int l) { scratch.a[l][i] = next_a[lane][slot]; });
        for_each_moved(lane, b_is_by_rows,
                       [&](int slot, int j, int l) { scratch.b[l][j] = next_b[lane][slot]; });
      });
      sync_team();
    }
  }

  /// C = alpha * sums + beta * C.
  BASALT_INLINE void update(T alpha, T beta) {
    const OperandView<T> c(call_.c, place_.member);
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
      BASALT_UNROLL
      for (int across = 0; across < each; ++across) {
        const int j = column_of(lane) + across * side;
        BASALT_UNROLL
        for (int down = 0; down < each; ++down) {
          const int i = row_of(lane) + down * side;
          if (i < rows_ && j < columns_) {
            update_entry(call_.problem, c, place_.top + i, place_.left + j, alpha, sums_[lane][across][down],
                         beta);
          }
        }
      }
    });
  }

 private:
  // Neighbouring lanes write neighbouring entries of C.
  [[nodiscard]] BASALT_INLINE int row_of(int lane) const {
    return call_.c.row_step == 1 ? lane % side : lane / side;
  }
  [[nodiscard]] BASALT_INLINE int column_of(int lane) const {
    return call_.c.row_step == 1 ? lane / side : lane % side;
  }

  /// Calls `function(slot, row, term)` for the entries of a slab that a lane moves.
  template <class Function>
  static BASALT_INLINE void for_each_moved(int lane, bool by_rows, const Function& function) {
    const int row = by_rows ? lane / side : lane % side;
    const int term = by_rows ? lane % side : lane / side;
    BASALT_UNROLL
    for (int slot = 0; slot < each; ++slot) function(slot, row + slot * side, term);
  }

  BASALT_INLINE void multiply(const Scratch& scratch, int lane) {
    BASALT_UNROLL_TWICE
    for (int l = 0; l < side; ++l) {
      BASALT_UNROLL
      for (int across = 0; across < each; ++across) {
        const T negated = zero<T>() - scratch.b[l][column_of(lane) + across * side];
        BASALT_UNROLL
        for (int down = 0; down < each; ++down) {
          T& sum = sums_[lane][across][down];
          sum = minus_product(sum, scratch.a[l][row_of(lane) + down * side], negated);
        }
      }
    }
  }

  const BlasCall& call_;
  TilePlace place_;
  int rows_;
  int columns_;
  PerLane<std::array<Few, each>> sums_;
};

}  // namespace basalt::openmp
