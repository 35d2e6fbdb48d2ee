#pragma once

#include "tile/algorithms/blas.hpp"
#include "tile/cuts.hpp"
#include "tile/kernels/inner_tasks.hpp"
#include "tile/runtime/across_ranks.hpp"
#include "tile/tiling.hpp"

namespace basalt::tile {

/// Scales a matrix down by a power of two if it has entries near overflow. The tasks find that out, so
/// nothing waits.
class Headroom {
 public:
  explicit Headroom(const Matrix<>& a) : lacks_(temporary(a, 1, 1)) {
    for_each_block(a, a, false, [&](Range rows, Range columns) {
      const Matrix<> block = a.block(rows, columns);
      const Matrix<> own = temporary(a, 1, 1);
      submit<CheckHeadroom>({.rank = rank_of(block)}, block, own);
      add_tiles({}, 1, own, 1, lacks_);
    });
    apply(a);
  }

  /// These scale any matrix as that one was, and back.
  void apply(const Matrix<>& b) const { rescale(b, true); }
  void undo(const Matrix<>& b) const { rescale(b, false); }

 private:
  void rescale(const Matrix<>& b, bool is_down) const {
    for_each_block(b, b, false, [&](Range rows, Range columns) {
      if (is_stored(b, rows, columns)) submit<Rescale>(lacks_, is_down, b.block(rows, columns));
    });
  }

  Matrix<> lacks_;
};

}  // namespace basalt::tile
