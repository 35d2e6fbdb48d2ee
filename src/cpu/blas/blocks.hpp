// What every BLAS schedule does to a rectangle of a matrix.
#pragma once

#include "cpu/simd/interleaved.hpp"
#include "kernels/blas_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
BASALT_INLINE OperandView<T> column_major(T* origin, Index ld) {
  return {origin, 1, ld, false};
}

/// to(i, j) = from(i, j), for any steps. The two do not overlap. Meanwhile fetches the memory that lies
/// `ahead` entries after what it reads.
template <class T>
void move_block(const OperandView<T>& from, const OperandView<T>& to, Index rows, Index columns,
                Index ahead = 0);

/// The same past the caches, from contiguous rows to contiguous columns. `rows` is a whole number of cache
/// lines, each column of `to` begins one, and `columns` is no fewer than one holds. `end_streaming` must
/// follow.
template <class T>
void stream_transposed_lines(const OperandView<T>& from, const OperandView<T>& to, Index rows, Index columns);

/// Rows `top` to `bottom` and columns `left` to `right`.
struct Block {
  Index top;
  Index bottom;
  Index left;
  Index right;

  [[nodiscard]] BASALT_INLINE Index rows() const { return bottom - top; }
  [[nodiscard]] BASALT_INLINE Index columns() const { return right - left; }
  [[nodiscard]] BASALT_INLINE Block transposed() const { return {left, right, top, bottom}; }
};

/// Sets a block of C to `products` + beta C, in the entries that the routine writes. `products` is
/// column-major and begins at the block; if it is null, alpha is 0.
template <class T>
void update_block(const Problem& problem, const OperandView<T>& c, const Block& block, const T* products,
                  Index ld, T beta);

/// Writes a block of the whole A of symm or hemm.
template <class T>
void expand_block(const Problem& problem, const OperandView<T>& a, const Block& block, T* to, Index ld);

}  // namespace BASALT_TARGET
}  // namespace basalt
