// The rules that every dense kernel shares.
#pragma once

#include "core/dense_call.hpp"
#include "kernels/blas_view.hpp"
#include "kernels/outcome.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// A as a factorisation sees it.
template <class T>
BASALT_INLINE OperandView<T> stored_a(const DenseCall& call, Index member) {
  OperandView<T> a(call.a, member);
  a.conjugate = false;
  return a;
}

/// What to store for a reflector of the stored A.
template <class V>
BASALT_INLINE V tau_to_store(const DenseCall& call, V tau) {
  return conjugate_if(call.conjugates_tau, tau);
}

/// The tau with which unmqr applies a reflector.
template <class V>
BASALT_INLINE V tau_to_apply(const DenseCall& call, V stored) {
  return conjugate_if((call.conjugates_tau != call.a.conjugate) != (call.problem.op != Op::NoTrans), stored);
}

/// Whether getrf can have written `pivot` at step j of m rows.
BASALT_INLINE bool is_valid_pivot(Pivot pivot, Index j, Index m) { return pivot > j && pivot <= m; }

/// Where a row lies on the other side of the swap of rows j and `partner`.
template <class Int>
BASALT_INLINE Int across_swap(Int row, Int j, Int partner) {
  return select(row == j, partner, select(row == partner, j, row));
}

/// What column j of getrf's n x n factors adds to a solve's info.
template <class T>
BASALT_INLINE Info lu_outcome(T diagonal, Pivot pivot, Index j, Index n) {
  if (!is_valid_pivot(pivot, j, n)) return bad_pivots;
  return is_zero(diagonal) ? static_cast<Info>(j + 1) : 0;
}

template <class T>
BASALT_INLINE Info cholesky_outcome(T diagonal, Index j) {
  return real(diagonal) > 0 ? 0 : static_cast<Info>(j + 1);
}

/// A column's step in Cholesky. An entry that is not positive stays on the diagonal, and clears its column.
template <class Real>
struct CholeskyPivot {
  Real diagonal;
  Real reciprocal;

  static BASALT_INLINE CholeskyPivot of(Real entry) {
    const auto is_positive = entry > Real(0);
    const Real root = square_root(select(is_positive, entry, Real(1)));
    return {select(is_positive, root, entry), select(is_positive, one_over(root), Real(0))};
  }
};

/// A determinant, or some of its factors.
template <class T>
struct Determinant {
  using Real = RealOf<T>;

  Real log_abs = 0;
  T sign = T(Real(1));

  BASALT_INLINE void multiply(T pivot, bool has_swapped) {
    if (is_zero(pivot)) {
      *this = {log_abs - std::numeric_limits<Real>::infinity(), zero<T>()};
      return;
    }
    const Real size = std::max(absolute(real(pivot)), absolute(imaginary(pivot)));
    T phase = pivot / size;
    log_abs += logarithm(size);
    if constexpr (is_complex<T>) {
      const Real modulus = square_root(squared_modulus(phase));
      log_abs += logarithm(modulus);
      phase = phase / modulus;
    }
    sign = sign * phase * Real(has_swapped ? -1 : 1);
  }

  /// Joins the factors that a team's threads hold, and stores them if `stores`. A zero outweighs whatever
  /// came after it.
  template <class Team>
  BASALT_INLINE void store(const Team& team, const DenseCall& call, Index member, bool stores) const {
    const Real sum = team.reduce(log_abs, [](Real a, Real b) {
      constexpr Real of_zero = -std::numeric_limits<Real>::infinity();
      return a == of_zero || b == of_zero ? of_zero : a + b;
    });
    const T product =
        team.reduce(sign, [](T a, T b) { return is_zero(a) || is_zero(b) ? zero<T>() : a * b; });
    if (stores && call.log_abs != nullptr) static_cast<Real*>(call.log_abs)[member] = sum;
    if (stores && call.sign != nullptr) static_cast<T*>(call.sign)[member] = product;
  }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
