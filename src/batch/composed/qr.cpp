#include <algorithm>

#include "batch/composed/composer.hpp"

namespace basalt {
namespace {

/// The `count` reflectors of `call` from number `first` on, as a geqrf of their own.
DenseCall panel_of(const DenseCall& call, Index first, Index count) {
  const Matrices a = Matrices::a_of(call).from(first, first);
  DenseCall panel = recast(call, Routine::Geqrf, a.first(a.rows, count));
  panel.tau = call.tau.shifted(first, bytes_of(call.problem.precision));
  return panel;
}

DenseCall unmqr_with(const DenseCall& reflectors, Op op, const Matrices& c) {
  DenseCall call = recast(reflectors, Routine::Unmqr, Matrices::a_of(reflectors), c);
  call.problem.op = op;
  return call;
}

/// The product of the reflectors is I - V inverse(S) V^H, where S is the upper triangle of V^H V with 1 / tau
/// on its diagonal. Its adjoint has the lower triangle.
void reflect_as_one(Composer composer, const DenseCall& call) {
  const Matrices a = Matrices::a_of(call);
  const Matrices c = Matrices::b_of(call);
  const Matrices v = composer.take(a.rows, a.columns);
  const Matrices s = composer.take(a.columns, a.columns);
  const Matrices weights = composer.take(a.columns, c.columns);
  composer.run(Step::Reflectors, recast(call, Routine::Unmqr, a, v));
  composer.gemm(1, v.adjoint(), v, 0, s);
  composer.run(Step::ReflectorDiagonal, recast(call, Routine::Unmqr, a, s));
  composer.gemm(1, v.adjoint(), c, 0, weights);
  composer.trsm(call.problem.op == Op::NoTrans ? Uplo::Upper : Uplo::Lower, Diag::NonUnit, s, weights);
  composer.gemm(-1, v, weights, 1, c);
}

/// Calls `function(panel, first)` for each run of `block` reflectors, in the order in which `op` applies
/// them.
template <class Function>
void for_each_panel(const DenseCall& call, Index count, Index block, Op op, const Function& function) {
  const Index panels = (count + block - 1) / block;
  for (Index turn = 0; turn < panels; ++turn) {
    const Index first = (op == Op::NoTrans ? panels - 1 - turn : turn) * block;
    function(panel_of(call, first, std::min(block, count - first)), first);
  }
}

void factor(const Composer& composer, DenseCall call, Index block) {
  call.a.conjugate = false;
  const Matrices a = Matrices::a_of(call);
  for_each_panel(call, std::min(a.rows, a.columns), block, Op::ConjTrans,
                 [&](const DenseCall& panel, Index first) {
                   composer.run(panel);
                   composer.run(unmqr_with(panel, Op::ConjTrans, a.from(first, first + panel.problem.n)));
                 });
}

/// A panel leaves the columns of the identity before its own as they are.
void form_q(Composer composer, const DenseCall& call) {
  const Index block = composer.is_on_host() ? std::clamp<Index>(call.problem.k / 64 * 16, 16, 128) : 128;
  const Matrices q = Matrices::a_of(call);
  const Matrices given = q.first(q.rows, call.problem.k);
  const Matrices v = composer.take_like(given);
  composer.set(Step::Copy, v, given);
  composer.set(Step::Identity, q);
  for_each_panel(recast(call, Routine::Geqrf, v), v.columns, block, Op::NoTrans,
                 [&](const DenseCall& panel, Index first) {
                   composer.run(unmqr_with(panel, Op::NoTrans, q.from(first, first)));
                 });
}

void solve(Composer composer, DenseCall call) {
  const Matrices a = Matrices::a_of(call);
  const Matrices b = Matrices::b_of(call);
  const Matrices r = a.first(a.columns, a.columns);
  const Matrices top = b.first(a.columns, b.columns);
  const bool has_least_norm = call.problem.op != Op::NoTrans;
  DenseCall given = call;
  const Matrices notes = composer.take(2 * a.columns + b.columns, 1);
  given.tau = notes.operand.members;
  call.tau = composer.take(a.columns, 1).operand.members;
  call.problem.op = Op::NoTrans;
  if (has_least_norm) composer.set(Step::Clear, b.from(a.columns, 0));
  composer.set(Step::Clear, notes.first(a.columns + b.columns, 1));
  composer.run(Step::FindHuge, given);
  composer.run(Step::ScaleDown, given);
  composer.run(recast(call, Routine::Geqrf, a));
  if (has_least_norm) {
    composer.trsm(Uplo::Lower, Diag::NonUnit, r.adjoint(), top);
    composer.run(unmqr_with(call, Op::NoTrans, b));
  } else {
    composer.run(unmqr_with(call, Op::ConjTrans, b));
    composer.trsm(Uplo::Upper, Diag::NonUnit, r, top);
  }
  composer.run(Step::ConcludeGels, given);
}

}  // namespace

void compose_qr(const Composer& composer, const DenseCall& call, const Variant& variant) {
  const Problem& problem = call.problem;
  if (problem.routine == Routine::Geqrf) {
    factor(composer, call, variant.block);
  } else if (problem.routine == Routine::Unmqr) {
    for_each_panel(call, problem.k, variant.block, problem.op, [&](const DenseCall& panel, Index first) {
      reflect_as_one(composer, unmqr_with(panel, problem.op, Matrices::b_of(call).from(first, 0)));
    });
  } else if (problem.routine == Routine::Ungqr) {
    form_q(composer, call);
  } else {
    solve(composer, call);
  }
}

}  // namespace basalt
