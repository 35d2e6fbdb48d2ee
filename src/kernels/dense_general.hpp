// getrf, potrf, geqrf and unmqr in place, for any shape and any team. The other dense routines can be
// composed of these.
#pragma once

#include "kernels/band_general.hpp"
#include "kernels/dense_view.hpp"
#include "kernels/householder.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// For a band with `kd` subdiagonals, which may fill the matrix. Returns the member's info.
template <class T, class Team>
BASALT_INLINE Info factor_cholesky(const Team& team, const OperandView<T>& a, Index n, Index kd) {
  Info info = 0;
  for (Index j = 0; j < n; ++j) {
    const Index below = std::min(kd, n - j - 1);
    const auto pivot = CholeskyPivot<RealOf<T>>::of(real(a(j, j)));
    info = first_failure(info, cholesky_outcome(pivot.diagonal, j));
    for (Index i = j + 1 + team.rank(); i <= j + below; i += team.size())
      a.stored(i, j) = a(i, j) * pivot.reciprocal;
    team.sync();
    if (team.rank() == 0) a.stored(j, j) = T(pivot.diagonal);
    const OperandView<T> rest = a.from(j + 1, j);
    for_each_entry(team, below, below, [&](Index i, Index c) {
      if (i >= c)
        rest.stored(i, c + 1) = minus_product(rest(i, c + 1), rest(i, 0), conjugate_if(true, rest(c, 0)));
    });
    team.sync();
  }
  return info;
}

/// A is stored by columns. Returns the member's info.
template <class T, class Team>
BASALT_INLINE Info factor_lu(const Team& team, const OperandView<T>& a, Index m, Index n, Pivot* pivots) {
  return factor_band<Storage::Dense>(team, BandShape<>({.m = m, .n = n, .kl = m - 1, .ku = n - 1}),
                                     MatrixView<T>{a.origin, a.column_step}, pivots);
}

/// A solve's info, from n columns of a factorisation.
template <class T, class Team>
BASALT_INLINE Info inspect_cholesky(const Team& team, const OperandView<T>& l, Index n) {
  Info info = 0;
  for (Index j = team.rank(); j < n; j += team.size())
    info = first_failure(info, cholesky_outcome(l(j, j), j));
  return first_failure_in(team, info);
}

template <class T, class Team>
BASALT_INLINE Info inspect_lu(const Team& team, const OperandView<T>& a, const Pivot* pivots, Index m,
                              Index n) {
  Info info = 0;
  for (Index j = team.rank(); j < n; j += team.size())
    info = first_failure(info, lu_outcome(a(j, j), pivots[j], j, m));
  return first_failure_in(team, info);
}

/// C = (I - tau v v^H) C, where v is 1 and then the rest of the first column of `v`.
template <class T, class Team>
BASALT_INLINE void reflect(const Team& team, const OperandView<T>& v, T tau, const OperandView<T>& c,
                           Index rows, Index columns) {
  const auto reflect_column = [&](const auto& sharers, Index j) {
    T negated = sharers.rank() == 0 ? zero<T>() - c(0, j) : zero<T>();
    for (Index i = 1 + sharers.rank(); i < rows; i += sharers.size())
      negated = minus_product(negated, conjugate_if(true, v(i, 0)), c(i, j));
    const T weight = zero<T>() - tau * sum_over(sharers, negated);
    if (sharers.rank() == 0) c.stored(0, j) = c(0, j) - weight;
    for (Index i = 1 + sharers.rank(); i < rows; i += sharers.size())
      c.stored(i, j) = minus_product(c(i, j), v(i, 0), weight);
  };
  // Sharing a column costs a reduction, which only long columns repay.
  if (rows < 16 * columns) {
    for (Index j = team.rank(); j < columns; j += team.size()) reflect_column(SingleThread{}, j);
  } else {
    for (Index j = 0; j < columns; ++j) reflect_column(team, j);
  }
  team.sync();
}

template <class T, class Team>
BASALT_INLINE RealOf<T> squares_down(const Team& team, const OperandView<T>& a, Index first, Index end,
                                     RealOf<T> scale) {
  RealOf<T> squares = 0;
  for (Index i = first + team.rank(); i < end; i += team.size()) squares += squared_modulus(a(i, 0) * scale);
  return sum_over(team, squares);
}

template <class T, class Team>
BASALT_INLINE void factor_qr(const Team& team, const DenseCall& call, const OperandView<T>& a, T* tau) {
  const Index m = call.problem.m;
  const Index n = call.problem.n;
  for (Index j = 0; j < std::min(m, n); ++j) {
    const OperandView<T> rest = a.from(j, j);
    const auto reflector = Householder<T>::of(
        rest(0, 0), [&](RealOf<T> scale) { return squares_down(team, rest, 1, m - j, scale); });
    for (Index i = 1 + team.rank(); i < m - j; i += team.size())
      rest.stored(i, 0) = reflector.divisor.divide(rest(i, 0));
    if (team.rank() == 0) {
      rest.stored(0, 0) = reflector.beta;
      tau[j] = tau_to_store(call, reflector.tau);
    }
    team.sync();
    reflect(team, rest, conjugate_if(true, reflector.tau), rest.from(0, 1), m - j, n - j - 1);
  }
}

BASALT_INLINE bool has_general_dense_kernel(Routine routine) {
  return routine == Routine::Getrf || routine == Routine::Potrf || routine == Routine::Geqrf ||
         routine == Routine::Unmqr;
}

/// The columns of B that one task takes.
struct ColumnShare {
  static constexpr Index width = 32;

  Index member;
  Index first;
  Index count;

  static BASALT_INLINE Index per_member(const Problem& problem) {
    return std::max<Index>((problem.nrhs + width - 1) / width, 1);
  }
  static BASALT_INLINE Index tasks(const Problem& problem) { return problem.count * per_member(problem); }

  BASALT_INLINE ColumnShare(const Problem& problem, Index task)
      : member(task / per_member(problem)),
        first(task % per_member(problem) * width),
        count(std::min(problem.nrhs - first, Index{width})) {}
};

/// Runs one of `ColumnShare::tasks`.
template <class T, class Team>
BASALT_INLINE void run_dense_general(const Team& team, const DenseCall& call, Index task) {
  const Problem& problem = call.problem;
  const ColumnShare share(problem, task);
  const Index member = share.member;
  if (problem.routine == Routine::Unmqr) {
    const OperandView<T> v(call.a, member);
    const OperandView<T> c(call.b, member);
    for (Index step = 0; step < problem.k; ++step) {
      const Index j = problem.op == Op::NoTrans ? problem.k - 1 - step : step;
      reflect(team, v.from(j, j), tau_to_apply(call, call.tau.at<T>(member)[j]), c.from(j, share.first),
              problem.m - j, share.count);
    }
    return;
  }
  const OperandView<T> a = stored_a<T>(call, member);
  if (problem.routine == Routine::Geqrf) {
    factor_qr(team, call, a, call.tau.at<T>(member));
    return;
  }
  const Info info = problem.routine == Routine::Potrf
                        ? factor_cholesky(team, a, problem.n, problem.n)
                        : factor_lu(team, a, problem.m, problem.n, call.pivots.at<Pivot>(member));
  if (team.rank() == 0) call.info[member] = info;
}

}  // namespace BASALT_TARGET
}  // namespace basalt
