// A dense factorisation or solve with its arguments as LAPACK names them, for Basalt and its peers alike.
#pragma once

#include <optional>

#include "blas_case.hpp"

namespace basalt::bench {

struct DenseCase {
  Routine routine = Routine::Getrf;
  Precision precision = Precision::D;
  Index count = 0;
  Op op = Op::NoTrans;
  Side side = Side::Left;
  Uplo uplo = Uplo::Lower;
  Shape a{};
  /// The right-hand sides, C in unmqr, or the result of `inverse`. 1 x 1 if the routine has none.
  Shape b{};
  /// The number of pivots or reflectors.
  Index steps = 0;

  template <class... Routines>
  [[nodiscard]] bool is(Routines... routines) const {
    return ((routine == routines) || ...);
  }
  [[nodiscard]] bool is_cholesky() const { return is(Routine::Potrf, Routine::Potrs, Routine::Posv); }
  [[nodiscard]] bool is_lq() const {
    return is(Routine::Gelqf, Routine::Unmlq, Routine::Unglq) || (is(Routine::Gels) && a.rows < a.columns);
  }
  [[nodiscard]] bool applies_q() const { return is(Routine::Unmqr, Routine::Unmlq); }
  [[nodiscard]] bool forms_q() const { return is(Routine::Ungqr, Routine::Unglq); }
  [[nodiscard]] bool has_reflectors() const {
    return is(Routine::Geqrf, Routine::Gelqf, Routine::Gels) || applies_q() || forms_q();
  }
  [[nodiscard]] bool solves() const {
    return is(Routine::Getrs, Routine::Gesv, Routine::Potrs, Routine::Posv, Routine::Gels);
  }
  /// The factorisation whose result the routine takes, if it takes one.
  [[nodiscard]] std::optional<DenseCase> factorisation() const;
  /// The call as Basalt's tuning tables see it.
  [[nodiscard]] Problem problem() const;
};

/// One member's arrays, or a packed batch's.
template <class T>
struct DenseArrays {
  T* a;
  T* b;
  T* tau;
  Pivot* pivots;
  Info* info;
};

/// Empty if `row` names no dense routine. Throws if the routine cannot take its letters or sizes.
std::optional<DenseCase> to_dense_case(const Case& row);

}  // namespace basalt::bench
