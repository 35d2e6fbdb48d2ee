// One member of a VariedCall, by the general kernels, for any team.
#pragma once

#include "core/varied_call.hpp"
#include "kernels/band_cholesky.hpp"
#include "kernels/blas_general.hpp"
#include "kernels/dense_steps.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T, class Team>
BASALT_INLINE void multiply_varied(const Team& team, const VariedCall& call, const MemberShape& shape,
                                   Index member) {
  const auto applied = [](Op op, const VariedOperand& operand, const Extent& extent) {
    return Operand{operand.members, 1, extent.ld}.after(op);
  };
  const Index k = VariedCall::after(call.problem.op, shape.a).columns;
  const BlasCall product{
      {.routine = Routine::Gemm, .m = shape.c.rows, .n = shape.c.columns, .count = 1, .k = k},
      applied(call.problem.op, call.a, shape.a),
      applied(call.problem.op_b, call.b, shape.b),
      applied(Op::NoTrans, call.c, shape.c),
      k == 0 ? Scalars() : call.alpha,
      call.beta};
  const BlasTasks tasks(product.problem);
  for (Index task = 0; task < tasks.count(); ++task)
    tasks.run<T>(team, product, member * tasks.count() + task);
}

template <class T, class Team>
BASALT_INLINE void solve_dense_lu(const Team& team, Op op, OperandView<T> factors, const Pivot* pivots, T* x,
                                  Index n) {
  const bool is_plain = op == Op::NoTrans;
  const OperandView<T> column(x, 1, n, false);
  factors.conjugate = op == Op::ConjTrans;
  if (is_plain) swap_rows(team, pivots, n, false, column, n, 1);
  for (int turn = 0; turn < 2; ++turn) {
    const bool is_u = is_plain == (turn == 1);
    Substitution<T>::with(is_u ? factors.transposed() : factors, turn == 1, x, n)
        .run(team, n, n,
             [&](T rest, T diagonal) { return is_u ? Divisor<T>::of(diagonal).divide(rest) : rest; });
  }
  if (!is_plain) swap_rows(team, pivots, n, true, column, n, 1);
}

/// LU or Cholesky. Returns the member's info.
template <class T, class Team>
BASALT_INLINE Info run_varied_dense(const Team& team, const VariedCall& call, const Problem& problem,
                                    const MemberShape& shape, Index member) {
  const Index n = problem.n;
  const bool is_lu = is_dense_lu(problem.routine);
  auto* const pivots = call.pivots.at<Pivot>(member);
  OperandView<T> a(call.a.members.at<T>(member), 1, shape.a.ld, false);
  if (problem.uplo == Uplo::Upper) a = a.transposed();
  Info info = 0;
  if (!is_lu) {
    info = only_solves(problem.routine) ? inspect_cholesky(team, a, n) : factor_cholesky(team, a, n, n);
  } else if (only_solves(problem.routine)) {
    info = inspect_lu(team, a, pivots, n, n);
  } else {
    info = factor_lu(team, a, problem.m, n, pivots);
  }
  for (Index rhs = 0; rhs < problem.nrhs; ++rhs) {
    T* const x = call.b.members.at<T>(member) + rhs * shape.b.ld;
    if (info != 0) {
      fill_with_nan(team, x, n);
    } else if (is_lu) {
      solve_dense_lu(team, problem.op, a, pivots, x, n);
    } else {
      solve_cholesky(team, problem, a, n, x);
    }
  }
  return info;
}

template <class T, class Team>
BASALT_INLINE void run_varied(const Team& team, const VariedCall& call, Index member) {
  const MemberShape shape = call.shape_of(member);
  Problem problem = call.problem;
  problem.m = shape.a.rows;
  problem.n = shape.a.columns;
  problem.kl = shape.kl;
  problem.ku = shape.ku;
  problem.nrhs = shape.b.columns;
  Info info = 0;
  if (!call.accepts(shape)) {
    info = bad_sizes;
  } else if (problem.routine == Routine::Gemm) {
    multiply_varied<T>(team, call, shape, member);
  } else if (!shape.a.is_empty() && !(only_solves(problem.routine) && shape.b.is_empty())) {
    if (call.is_band()) {
      const BandCall band{problem,        call.a.members, shape.a.ld, call.pivots,
                          call.b.members, shape.b.ld,     call.info};
      return run_band_general<T>(team, band, member, 0, problem.nrhs);
    }
    info = run_varied_dense<T>(team, call, problem, shape, member);
  }
  if (team.rank() == 0) call.info[member] = info;
}

}  // namespace BASALT_TARGET
}  // namespace basalt
