// One member of a product, as the kernels of this folder see it.
#pragma once

#include <algorithm>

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

/// One member of an operand whose steps fit in an int, which halves the work of finding an entry.
template <class T>
BASALT_DEVICE OperandView<T> member_of(const Operand& operand, int member) {
  OperandView<T> view(operand, member);
  view.row_step = static_cast<int>(view.row_step);
  view.column_step = static_cast<int>(view.column_step);
  return view;
}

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
        a(member_of<T>(call.a, member)),
        b_transposed(member_of<T>(call.b.transposed(), member)),
        c(member_of<T>(call.c, member)),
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
