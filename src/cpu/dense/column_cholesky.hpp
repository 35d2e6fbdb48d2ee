// Cholesky of one member, in a padded copy. Rows never mix, so the copy's other triangle may hold anything.
#pragma once

#include "cpu/blas/blocks.hpp"
#include "cpu/dense/column_algebra.hpp"
#include "kernels/dense_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
class ColumnCholesky {
  using Algebra = ColumnAlgebra<T>;

 public:
  /// The columns, or rows, that move between the caller's layout and the copy at a time.
  static constexpr Index strip = 16;
  static constexpr Index panel = 8;

  ColumnCholesky(TileProducts<T>& products, MatrixView<T> copy, Index n)
      : products_(products), l_(copy), n_(n) {}

  /// `spare` has room for a square of side `strip`.
  Info factor(const OperandView<T>& a, T* spare) {
    Info info = 0;
    for (Index left = 0; left < n_; left += strip) {
      const Index right = std::min(left + strip, n_);
      Algebra::stage(a.from(left, left), part_of(l_, left, left), n_ - left, right - left);
      for (Index j = left; j < right; j += panel)
        info = first_failure(info, factor_panel(j, std::min(j + panel, right)));
      store(a, left, right, spare);
    }
    return info;
  }

  /// Factors columns `left` to `right`, once those before have been subtracted from them. Rows `first` to
  /// `end` are whole packs.
  static Info finish_panel(MatrixView<T> l, Index left, Index right, Index first, Index end) {
    Info info = 0;
    std::array<RealOf<T>, panel> diagonal;
    for (Index j = left; j < right; ++j) {
      RealOf<T> rest = real(l(j, j));
      for (Index q = left; q < j; ++q) rest -= squared_modulus(l(j, q));
      const auto pivot = CholeskyPivot<RealOf<T>>::of(rest);
      const Index top = first + pack_top<T>(j - first);
      Algebra::combine(&l(top, j), part_of(l, top, left), adjoint_of(part_of(l, j, left)), end - top,
                       j - left, {1, T(pivot.reciprocal)});
      diagonal[j - left] = pivot.diagonal;
      info = first_failure(info, cholesky_outcome(pivot.diagonal, j));
    }
    // Earlier, these stores would hold up the loads of their packs.
    for (Index j = left; j < right; ++j) l(j, j) = T(diagonal[j - left]);
    return info;
  }

  static OperandView<T> adjoint_of(MatrixView<T> l) { return operand_of(l, is_complex<T>).transposed(); }

 private:
  Info factor_panel(Index left, Index right) {
    const Index end = padded<T>(n_);
    const Index first = pack_top<T>(left);
    products_.subtract(part_of(l_, first, 0), adjoint_of(part_of(l_, left, 0)), part_of(l_, first, left),
                       end - first, right - left, left);
    return finish_panel(l_, left, right, first, end);
  }

  void store(const OperandView<T>& a, Index left, Index right, T* spare) const {
    const Index width = right - left;
    const bool by_rows = a.row_step != 1;
    if (right < n_) move_block(operand_of(part_of(l_, right, left)), a.from(right, left), n_ - right, width);
    MatrixView<T> corner = part_of(l_, left, left);
    if (by_rows) {
      move_block(operand_of(corner).transposed(), column_major(spare, strip), width, width);
      corner = {spare, strip};
    }
    for (Index run = 0; run < width; ++run) {
      T* const to = by_rows ? &a.stored(left + run, left) : &a.stored(left, left + run);
      const Index first = by_rows ? 0 : run;
      const Index end = by_rows ? run + 1 : width;
      for (Index i = pack_top<T>(first); i < end; i += entries_per_pack<T>)
        store_entries(load_entries(&corner(i, run)), to + i, entry_range<T>(first - i, end - i));
    }
  }

  TileProducts<T>& products_;
  MatrixView<T> l_;
  Index n_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
