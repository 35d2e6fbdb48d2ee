#include "batch/dense_request.hpp"

#include "batch/composed/composer.hpp"
#include "core/misuse.hpp"
#include "tuning/table.hpp"

namespace basalt {

bool DenseRequest::is_adjoint(Op op) const {
  check_.letter("trans", op, has_imaginary_parts(call_.problem.precision) ? "NC" : "NTC");
  return op != Op::NoTrans;
}

void DenseRequest::info(std::span<Info> info) {
  check_.info(info);
  call_.info = info.data();
}

bool DenseRequest::begin_alike(const Matrices& a, const Matrices& b) const {
  return check_.begin_alike(a.operand.members, b.operand.members);
}

void DenseRequest::run(Routine routine, const Matrices& a, const Matrices& b, Index reflectors) const {
  check_.count();
  DenseCall call = recast(call_, routine, a, b);
  Problem& problem = call.problem;
  if (routine == Routine::Ungqr) problem.k = reflectors;
  Backend& backend = queue_.backend();
  if (problem.count == 0) return;
  const bool lacks_b = has_b(routine) && problem.nrhs == 0;
  if (is_empty(problem) || (lacks_b && routine != Routine::Gesv && routine != Routine::Posv)) {
    run_empty(call);
  } else if (lacks_b) {
    problem.routine = routine == Routine::Gesv ? Routine::Getrf : Routine::Potrf;
    run_dense(backend, call, tuning::look_up(backend, problem));
  } else {
    run_dense(backend, call, chosen_variant(queue_, problem));
  }
}

void DenseRequest::run_empty(const DenseCall& call) const {
  const Problem& problem = call.problem;
  Backend& backend = queue_.backend();
  backend.report_success(call.info, problem.count);
  if (problem.routine == Routine::Inverse) backend.run(Step::Determinant, call);
  if (problem.routine == Routine::Gels) backend.run(Step::Clear, call);
}

}  // namespace basalt
