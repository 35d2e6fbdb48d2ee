#pragma once

#include "tile/algorithms/blas.hpp"
#include "tile/cuts.hpp"
#include "tile/kernels/inner_tasks.hpp"
#include "tile/runtime/across_ranks.hpp"
#include "tile/tiling.hpp"

namespace basalt::tile {

/// Scales down the columns of a matrix that have entries near overflow. Tasks find them, so nothing waits.
class Headroom {
 public:
  explicit Headroom(const Matrix<>& a) : is_huge_(temporary(a, a.columns(), 1)) {
    for_each_stored_block(a, [&](Range rows, Range columns) {
      const Matrix<> block = a.block(rows, columns);
      const Matrix<> own = temporary(a, columns.size, 1);
      submit<FindHuge>({.rank = rank_of(block)}, block, own);
      add_tiles({}, 1, own, 1, is_huge_.in_rows(columns));
    });
    apply(a);
  }

  /// These scale the same columns of any matrix, down and back up.
  void apply(const Matrix<>& b) const { rescale(b, true); }
  void undo(const Matrix<>& b) const { rescale(b, false); }

 private:
  void rescale(const Matrix<>& b, bool is_down) const {
    for_each_stored_block(b, [&](Range rows, Range columns) {
      submit<Rescale>(is_huge_.in_rows(columns), is_down, b.block(rows, columns));
    });
  }

  Matrix<> is_huge_;
};

}  // namespace basalt::tile
