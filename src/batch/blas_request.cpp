#include "batch/blas_request.hpp"

#include <cstdlib>
#include <utility>

#include "core/misuse.hpp"
#include "tuning/table.hpp"

namespace basalt {
namespace {

Op without_idle_conjugate(Op op, Precision precision) {
  return op == Op::ConjTrans && !has_imaginary_parts(precision) ? Op::Trans : op;
}

Uplo opposite(Uplo uplo) { return uplo == Uplo::Lower ? Uplo::Upper : Uplo::Lower; }

}  // namespace

void BlasRequest::side(Side side) {
  check_.letter("side", side, "LR");
  call_.problem.side = side;
}

void BlasRequest::uplo(Uplo uplo) {
  check_.letter("uplo", uplo, "LU");
  call_.problem.uplo = uplo;
}

void BlasRequest::diag(Diag diag) {
  check_.letter("diag", diag, "NU");
  call_.problem.diag = diag;
}

void BlasRequest::sizes(Size m, Size n, Size k) {
  for (const Size& size : {m, n, k}) {
    if (!size.name.empty()) check_.size(size.name, size.value);
  }
  call_.problem.m = m.value;
  call_.problem.n = n.value;
  call_.problem.k = k.value;
}

void BlasRequest::a(const Operand& stored, Op op) {
  Problem& problem = call_.problem;
  problem.op = without_idle_conjugate(op, problem.precision);
  call_.a = stored.after(problem.op);
  if (is_triangular(problem.routine) && op != Op::NoTrans) problem.uplo = opposite(problem.uplo);
}

void BlasRequest::b(const Operand& stored, Op op) {
  call_.problem.op_b = without_idle_conjugate(op, call_.problem.precision);
  call_.b = stored.after(call_.problem.op_b);
}

void BlasRequest::run(const Operand& output) {
  check_.count();
  if (!has_work()) return;
  call_.c = output;
  Problem& problem = call_.problem;
  if (!reads_inputs()) {
    if (call_.beta.is(1)) return;
    if (is_triangular(problem.routine)) problem.routine = Routine::Gemm;
    problem.k = 0;
    call_.alpha = Scalars();
    queue_.backend().run(call_, tuning::general);
    return;
  }
  if (problem.side == Side::Right) move_to_left_side();
  queue_.backend().run(call_, chosen_variant(queue_, problem));
}

/// C = B A is C^T = A^T B^T.
void BlasRequest::move_to_left_side() {
  Problem& problem = call_.problem;
  std::swap(problem.m, problem.n);
  call_.b = call_.b.transposed();
  call_.c = call_.c.transposed();
  problem.op_b = Op::Trans;
  if (is_triangular(problem.routine)) {
    call_.a = call_.a.transposed();
    problem.op = problem.op == Op::NoTrans ? Op::Trans : Op::NoTrans;
    problem.uplo = opposite(problem.uplo);
  } else if (problem.routine == Routine::Hemm) {
    call_.a.conjugate = without_idle_conjugate(Op::ConjTrans, problem.precision) == Op::ConjTrans;
  }
}

Operand BlasRequest::matrix(const ArrayNames& names, const Arrays& arrays, Access access) {
  check_.arrays(names, arrays, "max(1, rows)", access);
  note_addressing(arrays.members);
  return {.members = arrays.members, .row_step = 1, .column_step = arrays.ld};
}

Operand BlasRequest::vector(const ArrayNames& names, Arrays row, Access access) {
  const Index increment = row.ld;
  // BLAS's copy, alone, spreads one value when its input's increment is 0.
  const bool may_repeat =
      call_.problem.routine == Routine::Copy && (access != Access::Write || row.columns == 1);
  if (increment == 0 && !may_repeat) refuse(to_string(call_.problem.routine), names.ld, 0, "not be 0");
  if (access != Access::None) check_.steps(names.ld, increment, row.columns, row.element_bytes);
  row.ld = access == Access::None ? 1 : std::max<Index>(std::abs(increment), 1);
  check_.arrays(names, row, "1", access);
  if (increment < 0 && access != Access::None) {
    row.members = row.members.shifted((row.columns - 1) * row.ld, row.element_bytes);
  }
  note_addressing(row.members);
  call_.problem.unit_increments = call_.problem.unit_increments && increment == 1;
  return {.members = row.members, .row_step = increment, .column_step = std::max<Index>(row.columns, 1)};
}

/// An output that is its own input is harmless in a copy alone.
void BlasRequest::check_apart_from_inputs(std::string_view name, const Members& output) const {
  for (const NamedMembers& input : inputs_) {
    if (call_.problem.routine != Routine::Copy) check_.differs(name, output, input.name, input.members);
  }
}

void BlasRequest::note_addressing(const Members& members) {
  Addressing& addressing = call_.problem.addressing;
  const bool agrees = members.layout() == Layout::Strided
                          ? addressing == Addressing::Strided && members.stride() >= 0
                          : addressing == Addressing::Pointers && members.offset() == 0;
  if (!agrees) addressing = Addressing::Mixed;
}

}  // namespace basalt
