// Band indexing: where entries lie, and which of them exist.
#pragma once

#include <algorithm>
#include <type_traits>

#include "core/calls.hpp"
#include "kernels/outcome.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

enum class Triangle : char { Lower, Upper };

/// Which entries a band matrix and its factors have. Diagonals that lie outside the matrix do not count.
template <class Int = Index>
struct BandShape {
  Int m;
  Int n;
  /// The subdiagonals of A and of L.
  Int lower;
  /// The superdiagonals of A.
  Int upper;
  /// The superdiagonals of U: A's, and the fill-in of pivoting.
  Int reach;

  BASALT_INLINE explicit BandShape(const Problem& problem)
      : m(static_cast<Int>(problem.m)),
        n(static_cast<Int>(problem.n)),
        lower(static_cast<Int>(std::min(problem.kl, std::max(problem.m, problem.n) - 1))),
        upper(static_cast<Int>(std::min(problem.ku, problem.n - 1))),
        reach(static_cast<Int>(std::min(problem.kl + problem.ku, problem.n - 1))) {}

  [[nodiscard]] BASALT_INLINE Int steps() const { return std::min(m, n); }
  /// The columns that hold any entry of the factors.
  [[nodiscard]] BASALT_INLINE Int factor_columns() const { return std::min<Int>(n, m + reach); }
  /// How many multipliers column j has.
  [[nodiscard]] BASALT_INLINE Int below(Int j) const { return std::min<Int>(lower, m - 1 - j); }
  /// How many entries U has above the diagonal of column j.
  [[nodiscard]] BASALT_INLINE Int above(Int j) const { return std::min(reach, j); }

  [[nodiscard]] BASALT_INLINE bool contains(Int i, Int j) const {
    using Unsigned = std::make_unsigned_t<Int>;
    return static_cast<Unsigned>(i) < static_cast<Unsigned>(m) &&
           static_cast<Unsigned>(j) < static_cast<Unsigned>(n);
  }
  [[nodiscard]] BASALT_INLINE bool in_matrix(Int i, Int j) const {
    return contains(i, j) && i - j <= lower && j - i <= upper;
  }
  [[nodiscard]] BASALT_INLINE bool in_factors(Int i, Int j) const {
    return contains(i, j) && i - j <= lower && j - i <= reach;
  }

  /// Whether gbtrf can have written `pivot` at step j.
  [[nodiscard]] BASALT_INLINE bool is_valid_pivot(Pivot pivot, Int j) const {
    return pivot > j && pivot - 1 - j <= below(j);
  }
};

/// For kernels that count rows and columns in an int, with room to run past the end.
inline bool has_int_indices(const Problem& problem) {
  return std::max(problem.m, problem.n) < (Index{1} << 30);
}

/// A column-major matrix. Band storage is one too, from its first diagonal entry and with ld - 1 for ld.
template <class T>
struct MatrixView {
  T* origin;
  Index ld;

  BASALT_INLINE T& operator()(Index i, Index j) const { return origin[i + j * ld]; }
  [[nodiscard]] BASALT_INLINE T* column(Index j) const { return origin + j * ld; }
};

template <class T>
BASALT_INLINE MatrixView<T> band_of(const BandCall& call, Index member) {
  return {call.ab.at<T>(member) + call.problem.kl + call.problem.ku, call.ldab - 1};
}

template <class T>
BASALT_INLINE MatrixView<T> right_hand_sides_of(const BandCall& call, Index member) {
  return {call.b.at<T>(member), call.ldb};
}

}  // namespace BASALT_TARGET
}  // namespace basalt
