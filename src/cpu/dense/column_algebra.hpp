// What the routines on one member are made of, with vectors down the columns.
#pragma once

#include "cpu/blas/tiles.hpp"
#include "cpu/simd/register_blocks.hpp"
#include "kernels/band_view.hpp"
#include "kernels/blas_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// A copy in scratch has its columns filled up to whole packs with zeros, so that it needs no masks.
template <class T>
constexpr Index padded(Index rows) {
  return (rows + entries_per_pack<T> - 1) & -Index{entries_per_pack<T>};
}

/// An odd number of packs spreads a row over the cache.
template <class T>
constexpr Index scratch_ld(Index rows) {
  return padded<T>(rows) | entries_per_pack<T>;
}

/// The first row of the pack that has `row`.
template <class T>
constexpr Index pack_top(Index row) {
  return row & -Index{entries_per_pack<T>};
}

template <class T>
BASALT_INLINE MatrixView<T> part_of(MatrixView<T> a, Index i, Index j) {
  return {&a(i, j), a.ld};
}

template <class T>
BASALT_INLINE OperandView<T> operand_of(MatrixView<T> a, bool conjugate = false) {
  return {a.origin, 1, a.ld, conjugate};
}

/// The lanes of a pack's entries from number `first` on.
template <class T>
BASALT_INLINE auto entries_from(Index first) {
  return Entries<T>::lane_numbers() > Entries<T>(static_cast<LaneOf<T>>(first * parts_of<T> - 1));
}

template <class T>
BASALT_INLINE Entries<T> divided(Entries<T> x, const Divisor<T>& divisor) {
  return times(divisor.reciprocal, x * Entries<T>(divisor.scale));
}

/// Products by register tiles.
template <class T>
class TileProducts {
 public:
  /// C = alpha A B + beta C, with a `depth` of at least 1.
  void multiply(LaneOf<T> alpha, MatrixView<T> a, const OperandView<T>& b, LaneOf<T> beta, MatrixView<T> c,
                Index rows, Index columns, Index depth);

  BASALT_INLINE void subtract(MatrixView<T> a, const OperandView<T>& b, MatrixView<T> c, Index rows,
                              Index columns, Index depth) {
    if (rows > 0 && columns > 0 && depth > 0) multiply(-1, a, b, 1, c, rows, columns, depth);
  }

  /// B = inverse(L) B, for a unit lower L. B's columns are whole packs.
  void solve_unit_lower(MatrixView<T> l, MatrixView<T> b, Index order, Index columns);

  /// Has the next products fetch `bytes` of memory, if they have as many `terms` as tiles of three packs.
  BASALT_INLINE void fetch(const void* memory, Index bytes, Index terms) {
    const Index part = bytes / std::ssize(tile_.fetches);
    const Index pace = std::min(divide_up(part, std::max<Index>(terms, 1)), Index{64});
    for (std::size_t i = 0; i < tile_.fetches.size(); ++i)
      tile_.fetches[i] = {static_cast<const char*>(memory) + static_cast<Index>(i) * part, pace};
  }

 private:
  Tile<T> tile_;
};

template <class T>
struct ColumnAlgebra {
  /// Longer sums are taken in halves, or their error would hide dependent columns from gels.
  static constexpr Index longest_running_sum = 256 * entries_per_pack<T>;

  /// Copies a matrix to scratch, and pads it.
  static void stage(const OperandView<T>& from, MatrixView<T> to, Index rows, Index columns);

  /// y = (y - A x) / divisor, where x is the first column of `x`.
  static void combine(T* y, MatrixView<T> a, const OperandView<T>& x, Index rows, Index depth,
                      Divisor<T> divisor);

  /// sums = A^T x, with x conjugated if `conjugates`.
  static void dots(MatrixView<T> a, const T* x, bool conjugates, Index rows, Index columns, T* sums);

  /// A -= v weights^T, where the rows are whole packs.
  static void subtract_outer(const T* v, const T* weights, Index weight_step, MatrixView<T> a, Index rows,
                             Index columns);
};

#define BASALT_DECLARE(T)                \
  extern template class TileProducts<T>; \
  extern template struct ColumnAlgebra<T>;
BASALT_DECLARE(float)
BASALT_DECLARE(double)
BASALT_DECLARE(Complex<float>)
BASALT_DECLARE(Complex<double>)
#undef BASALT_DECLARE

}  // namespace BASALT_TARGET
}  // namespace basalt
