// What the entries and scalars of a BlasCall mean, for every kernel that runs one.
#pragma once

#include "core/calls.hpp"
#include "kernels/divisor.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// One member of an Operand.
template <class T>
struct OperandView {
  T* origin;
  Index row_step;
  Index column_step;
  bool conjugate;

  BASALT_INLINE OperandView(const Operand& operand, Index member)
      : origin(operand.members.at<T>(member)),
        row_step(operand.row_step),
        column_step(operand.column_step),
        conjugate(operand.conjugate) {}

  BASALT_INLINE OperandView(T* first, Index down, Index across, bool conjugated)
      : origin(first), row_step(down), column_step(across), conjugate(conjugated) {}

  /// The part that begins at entry (i, j).
  [[nodiscard]] BASALT_INLINE OperandView from(Index i, Index j) const {
    return {origin + (i * row_step + j * column_step), row_step, column_step, conjugate};
  }
  [[nodiscard]] BASALT_INLINE OperandView transposed() const {
    return {origin, column_step, row_step, conjugate};
  }
  /// The same entries from last to first, which makes an upper triangle a lower one.
  [[nodiscard]] BASALT_INLINE OperandView reversed(Index order) const {
    return {&stored(order - 1, order - 1), -row_step, -column_step, conjugate};
  }

  [[nodiscard]] BASALT_INLINE T& stored(Index i, Index j) const {
    return origin[i * row_step + j * column_step];
  }
  BASALT_INLINE T operator()(Index i, Index j) const { return conjugate_if(conjugate, stored(i, j)); }
};

template <class T>
BASALT_INLINE T scalar_of(const Scalars& scalars, Index member) {
  using Real = RealOf<T>;
  if constexpr (is_complex<T>) {
    if (!scalars.is_per_member()) return T(static_cast<Real>(scalars.re()), static_cast<Real>(scalars.im()));
    return scalars.is_real() ? T(static_cast<const Real*>(scalars.members())[member])
                             : static_cast<const T*>(scalars.members())[member];
  } else {
    return scalars.is_per_member() ? static_cast<const T*>(scalars.members())[member]
                                   : static_cast<T>(scalars.re());
  }
}

template <class T>
BASALT_INLINE T real_part(T x) {
  return T(real(x));
}

/// factor * x. A real factor scales each part on its own, so that 1 leaves even an infinite x as it is.
template <class T>
BASALT_INLINE T scaled(T factor, T x) {
  if constexpr (is_complex<T>) {
    return factor.im == 0 ? x * factor.re : factor * x;
  } else {
    return factor * x;
  }
}

BASALT_INLINE bool in_triangle(Uplo uplo, Index i, Index j) { return uplo == Uplo::Lower ? i >= j : i <= j; }

/// Entry (i, j) of an A that has one triangle, from `given`: that entry or its mirror image, whichever is
/// stored.
template <class T>
BASALT_INLINE T meaning_in_a(const Problem& problem, T given, Index i, Index j) {
  const bool is_stored = in_triangle(problem.uplo, i, j);
  if (is_triangular(problem.routine)) {
    if (!is_stored) return zero<T>();
    return problem.diag == Diag::Unit && i == j ? T(RealOf<T>(1)) : given;
  }
  if (problem.routine != Routine::Hemm) return given;
  return i == j ? real_part(given) : conjugate_if(!is_stored, given);
}

/// Entry (i, j) of A as the product sees it: mirrored in symm and hemm, and with its zeros and ones in trmm
/// and trsm.
template <class T>
BASALT_INLINE T entry_of_a(const Problem& problem, const OperandView<T>& a, Index i, Index j) {
  if (!has_one_triangle(problem.routine)) return a(i, j);
  return meaning_in_a(problem, in_triangle(problem.uplo, i, j) ? a(i, j) : a(j, i), i, j);
}

/// Whether the routine writes entry (i, j) of C.
BASALT_INLINE bool is_written(const Problem& problem, Index i, Index j) {
  return !is_rank_k(problem.routine) || in_triangle(problem.uplo, i, j);
}

/// Stores alpha * sum + beta * C(i, j), if the routine writes that entry. Where alpha is 0, `sum` is ignored.
template <class T>
BASALT_INLINE void update_entry(const Problem& problem, const OperandView<T>& c, Index i, Index j, T alpha,
                                T sum, T beta) {
  if (!is_written(problem, i, j)) return;
  T result = is_zero(beta) ? zero<T>() : scaled(beta, c.stored(i, j));
  if (!is_zero(alpha)) result = result + scaled(alpha, sum);
  c.stored(i, j) = problem.routine == Routine::Herk && i == j ? real_part(result) : result;
}

/// What trsm divides by. A zero on the diagonal gives NaN.
template <class T>
BASALT_INLINE Divisor<T> diagonal_divisor(T diagonal) {
  return Divisor<T>::of(is_zero(diagonal) ? not_a_number<T>() : diagonal);
}

}  // namespace BASALT_TARGET
}  // namespace basalt
