// A thread's share of a factor. All its loads start before the first is used.
#pragma once

#include <array>

#include "gpu/blas/product.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Which entries of a factor are in memory. A `Band` has the problem's kl diagonals below the main one.
enum class Stored : char { All, OneTriangle, Band };

/// Walks along some rows of A, or of B's transpose, `Terms` terms at a time. Terms past the end are zero.
template <class T, int Rows, int Terms, Stored Part = Stored::All>
class Panel {
 public:
  BASALT_DEVICE Panel(const Problem& problem, const OperandView<T>& factor, const Lines& rows,
                      const Lines& terms)
      : problem_(problem), factor_(factor), rows_(rows), terms_(terms) {
    BASALT_UNROLL
    for (int r = 0; r < Rows; ++r) next_[r] = &factor.stored(rows.nearest(r), terms.first);
  }

  [[nodiscard]] BASALT_DEVICE bool has_more() const { return terms_.has(0); }

  BASALT_DEVICE void load_next() {
    const Index step = terms_.spacing * factor_.column_step;
    BASALT_UNROLL
    for (int t = 0; t < Terms; ++t) {
      BASALT_UNROLL
      for (int r = 0; r < Rows; ++r) {
        const bool is_mirrored =
            Part == Stored::OneTriangle && !in_triangle(problem_.uplo, rows_.nearest(r), terms_.first);
        const T* entry = is_mirrored ? &factor_.stored(terms_.first, rows_.nearest(r)) : next_[r];
        BASALT_ASSUME_GLOBAL(entry);
        const bool is_beyond_band = Part == Stored::Band && rows_.nearest(r) - terms_.first > problem_.kl;
        entries_[t][r] = has_more() && !is_beyond_band ? *entry : zero<T>();
        next_[r] += step;
      }
      terms_.first += terms_.spacing;
    }
  }

  /// An entry of the latest load, as the product sees it.
  BASALT_DEVICE T operator()(int r, int t) const {
    const T given = conjugate_if(factor_.conjugate, entries_[t][r]);
    return Part == Stored::OneTriangle ? meaning_in_a(problem_, given, rows_.nearest(r), terms_[t - Terms])
                                       : given;
  }

 private:
  const Problem& problem_;
  OperandView<T> factor_;
  Lines rows_;
  Lines terms_;
  std::array<const T*, Rows> next_;
  std::array<std::array<T, Rows>, Terms> entries_;
};

template <int Rows, int Terms, class T, Family Served>
BASALT_DEVICE auto panel_of_a(const Product<T, Served>& product, const Lines& rows, const Lines& terms) {
  constexpr Stored part = Product<T, Served>::has_one_triangle ? Stored::OneTriangle : Stored::All;
  return Panel<T, Rows, Terms, part>(product.problem, product.a, rows, terms);
}

template <int Columns, int Terms, class T, Family Served>
BASALT_DEVICE auto panel_of_b(const Product<T, Served>& product, const Lines& columns, const Lines& terms) {
  return Panel<T, Columns, Terms>(product.problem, product.b_transposed, columns, terms);
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
