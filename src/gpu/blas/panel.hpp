// A thread's share of a factor or of the result. All its loads start before the first is used.
#pragma once

#include <algorithm>
#include <array>

#include "gpu/team.hpp"
#include "kernels/blas_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Evenly spaced rows, columns or terms of a sum.
struct Lines {
  int first;
  int spacing;
  /// Where the matrix ends.
  int end;

  BASALT_DEVICE int operator[](int index) const { return first + index * spacing; }
  [[nodiscard]] BASALT_DEVICE bool has(int index) const { return (*this)[index] < end; }
  /// Past the end, the last line stands in.
  [[nodiscard]] BASALT_DEVICE int nearest(int index) const { return std::min((*this)[index], end - 1); }
};

/// The routines that one build of a kernel serves. What only others need then compiles to nothing.
enum class Family : char {
  /// gemm, syrk and herk.
  Plain,
  /// symm and hemm.
  Mirrored,
  Vector,
  RankOne,
  Trmm,
  Trsm
};

/// What a member's product needs. Where alpha is 0, no term is summed and so no factor is read.
template <class T, Family Served>
struct Product {
  /// A solve multiplies only by the part of A left of a diagonal tile.
  static constexpr bool has_one_triangle = Served == Family::Mirrored || Served == Family::Trmm;

  Problem problem;
  OperandView<T> a;
  OperandView<T> b_transposed;
  OperandView<T> c;
  T alpha;
  T beta;

  BASALT_DEVICE Product(const BlasCall& call, int member)
      : problem(call.problem),
        a(call.a, member),
        b_transposed(call.b.transposed(), member),
        c(call.c, member),
        alpha(scalar_of<T>(call.alpha, member)),
        beta(scalar_of<T>(call.beta, member)) {
    if constexpr (Served == Family::Plain) {
      c.row_step = 1;
    } else if constexpr (Served == Family::Mirrored) {
      problem.routine = is_complex<T> && problem.routine == Routine::Hemm ? Routine::Hemm : Routine::Symm;
    } else if constexpr (Served == Family::Vector) {
      problem.routine = Routine::Gemv;
      problem.n = 1;
    } else if constexpr (Served == Family::RankOne) {
      problem.routine = Routine::Geru;
      problem.k = 1;
      c.row_step = 1;
      beta = T(RealOf<T>(1));
    } else {
      problem.routine = Served == Family::Trmm ? Routine::Trmm : Routine::Trsm;
      beta = zero<T>();
    }
  }

  [[nodiscard]] BASALT_DEVICE int m() const { return static_cast<int>(problem.m); }
  [[nodiscard]] BASALT_DEVICE int n() const { return static_cast<int>(problem.n); }
  [[nodiscard]] BASALT_DEVICE int terms() const { return is_zero(alpha) ? 0 : static_cast<int>(problem.k); }
};

/// Walks along some rows of A, or of B's transpose, `Terms` terms at a time. Terms past the end are zero.
template <class T, int Rows, int Terms, bool HasOneTriangle = false>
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
            HasOneTriangle && !in_triangle(problem_.uplo, rows_.nearest(r), terms_.first);
        const T* entry = is_mirrored ? &factor_.stored(terms_.first, rows_.nearest(r)) : next_[r];
        entries_[t][r] = has_more() ? *entry : zero<T>();
        next_[r] += step;
      }
      terms_.first += terms_.spacing;
    }
  }

  /// An entry of the latest load, as the product sees it.
  BASALT_DEVICE T operator()(int r, int t) const {
    const T given = conjugate_if(factor_.conjugate, entries_[t][r]);
    return HasOneTriangle ? meaning_in_a(problem_, given, rows_.nearest(r), terms_[t - Terms]) : given;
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
  return Panel<T, Rows, Terms, Product<T, Served>::has_one_triangle>(product.problem, product.a, rows, terms);
}

template <int Columns, int Terms, class T, Family Served>
BASALT_DEVICE auto panel_of_b(const Product<T, Served>& product, const Lines& columns, const Lines& terms) {
  return Panel<T, Columns, Terms>(product.problem, product.b_transposed, columns, terms);
}

/// The entries of C in some rows and in the columns `column(0)` to `column(Columns - 1)`.
template <class T, Family Served, int Rows, int Columns, class Column>
class Results {
 public:
  /// Starts loading their old values.
  BASALT_DEVICE Results(const Product<T, Served>& product, const Lines& rows, const Column& column)
      : product_(product), rows_(rows), column_(column) {
    const bool reads = !is_zero(product.beta);
    for_each([&](int r, int c, bool exists) BASALT_INLINE_LAMBDA {
      old_[c][r] = reads && exists ? product.c.stored(rows[r], column(c)) : zero<T>();
    });
  }

  /// `sum(r, c)` is the entry of A B.
  template <class Sum>
  BASALT_DEVICE void store(const Sum& sum) const {
    const Problem& problem = product_.problem;
    for_each([&](int r, int c, bool exists) BASALT_INLINE_LAMBDA {
      const int i = rows_[r];
      const int j = column_(c);
      const T result = updated(problem, old_[c][r], i == j, product_.alpha, sum(r, c), product_.beta);
      if (exists && is_written(problem, i, j)) product_.c.stored(i, j) = result;
    });
  }

 private:
  template <class Function>
  BASALT_DEVICE void for_each(const Function& function) const {
    BASALT_UNROLL
    for (int c = 0; c < Columns; ++c) {
      BASALT_UNROLL
      for (int r = 0; r < Rows; ++r) function(r, c, rows_.has(r) && column_(c) < product_.n());
    }
  }

  const Product<T, Served>& product_;
  Lines rows_;
  Column column_;
  std::array<std::array<T, Rows>, Columns> old_;
};

template <int Rows, int Columns, class T, Family Served, class Column>
BASALT_DEVICE Results<T, Served, Rows, Columns, Column> results(const Product<T, Served>& product,
                                                                const Lines& rows, const Column& column) {
  return {product, rows, column};
}

/// sum + a * b, in the form that compiles to fused multiply-adds alone.
template <class T>
BASALT_DEVICE T plus_product(T sum, T a, T b) {
  if constexpr (is_complex<T>) {
    return T(sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re);
  } else {
    return sum + a * b;
  }
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
