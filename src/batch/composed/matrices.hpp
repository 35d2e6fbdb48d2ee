#pragma once

#include "core/dense_call.hpp"

namespace basalt {

/// An Operand that knows its sizes, so that it can be cut into parts.
struct Matrices {
  Operand operand{};
  Precision precision = Precision::D;
  Index rows = 0;
  Index columns = 0;
  /// Whether it is stored by rows. With one row or column, the steps do not tell.
  bool is_transposed = false;

  static Matrices a_of(const DenseCall& call) {
    const Problem& problem = call.problem;
    return {call.a, problem.precision, problem.m, problem.n, problem.uplo == Uplo::Upper};
  }
  static Matrices b_of(const DenseCall& call) {
    const Problem& problem = call.problem;
    return {call.b, problem.precision, problem.m, problem.nrhs, problem.side == Side::Right};
  }

  /// All from entry (i, j) on.
  [[nodiscard]] Matrices from(Index i, Index j) const {
    Matrices part = first(rows - i, columns - j);
    part.operand.members =
        operand.members.shifted(i * operand.row_step + j * operand.column_step, bytes_of(precision));
    return part;
  }
  [[nodiscard]] Matrices first(Index some_rows, Index some_columns) const {
    return {operand, precision, some_rows, some_columns, is_transposed};
  }
  [[nodiscard]] Matrices transposed() const {
    return {operand.transposed(), precision, columns, rows, !is_transposed};
  }
  [[nodiscard]] Matrices conjugated(bool conjugates = true) const {
    Matrices other = *this;
    if (conjugates && has_imaginary_parts(precision)) other.operand.conjugate = !operand.conjugate;
    return other;
  }
  /// Without its conjugation, as it is written to.
  [[nodiscard]] Matrices stored() const { return conjugated(operand.conjugate); }
  [[nodiscard]] Matrices adjoint() const { return transposed().conjugated(); }

  /// As a Problem describes it.
  [[nodiscard]] Op op() const {
    if (!is_transposed) return Op::NoTrans;
    return operand.conjugate ? Op::ConjTrans : Op::Trans;
  }
};

/// `call` as another routine, or on other matrices. Its pivots, tau and info stay.
inline DenseCall recast(DenseCall call, Routine routine, const Matrices& a, const Matrices& b = {}) {
  Problem& problem = call.problem;
  problem.routine = routine;
  problem.m = a.rows;
  problem.n = a.columns;
  problem.k = routine == Routine::Unmqr ? a.columns : 0;
  problem.nrhs = b.columns;
  problem.uplo = a.is_transposed ? Uplo::Upper : Uplo::Lower;
  problem.side = b.is_transposed ? Side::Right : Side::Left;
  call.a = a.operand;
  call.b = b.operand;
  return call;
}

}  // namespace basalt
