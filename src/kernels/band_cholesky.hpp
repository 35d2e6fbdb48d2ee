// Band Cholesky and its solves in place, for any shape and any team.
#pragma once

#include "kernels/band_share.hpp"
#include "kernels/dense_general.hpp"
#include "kernels/substitution.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The stored triangle as a lower one. The transpose of an upper one belongs to the conjugate of A, and so
/// does its factor.
template <class V>
BASALT_INLINE OperandView<V> stored_triangle(const Problem& problem, V* band, Index ld) {
  if (problem.uplo == Uplo::Lower) return {band, 1, ld - 1, false};
  return {band + problem.kl, ld - 1, 1, false};
}

template <class T>
BASALT_INLINE OperandView<T> stored_triangle(const BandCall& call, Index member) {
  return stored_triangle(call.problem, call.ab.at<T>(member), call.ldab);
}

/// Turn 0 or 1 of a solve with a `stored_triangle`.
template <class V>
BASALT_INLINE Substitution<V> cholesky_turn(const Problem& problem, OperandView<V> stored, V* x, int turn) {
  stored.conjugate = (problem.uplo == Uplo::Lower) == (turn == 1);
  return Substitution<V>::with(stored, turn == 1, x, problem.n);
}

template <class V, class Team>
BASALT_INLINE void solve_cholesky(const Team& team, const Problem& problem, const OperandView<V>& stored,
                                  Index kd, V* x) {
  BASALT_NO_UNROLL
  for (int turn = 0; turn < 2; ++turn) {
    cholesky_turn(problem, stored, x, turn)
        .run(team, problem.n, kd, [](V rest, V diagonal) BASALT_INLINE_LAMBDA {
          const auto divisor = Divisor<RealOf<V>>::of(real(diagonal));
          return rest * divisor.scale * divisor.reciprocal;
        });
  }
}

/// Runs a share with a schedule's own `factor(stored_triangle)`, which gives the info, and
/// `solve(stored_triangle, x)`.
template <class T, class Team, class Factor, class Solve>
BASALT_INLINE void run_band_cholesky(const Team& team, const BandCall& call, const BandShare& share,
                                     const Factor& factor, const Solve& solve) {
  const Problem& problem = call.problem;
  const OperandView<T> stored = stored_triangle<T>(call, share.member);
  const Info info =
      problem.routine == Routine::Pbtrs ? inspect_cholesky(team, stored, problem.n) : factor(stored);
  if (call.info != nullptr && team.rank() == 0 && share.first_rhs == 0) call.info[share.member] = info;

  for (Index rhs = share.first_rhs; rhs < share.end_rhs; ++rhs) {
    T* x = right_hand_sides_of<T>(call, share.member).column(rhs);
    info == 0 ? solve(stored, x) : fill_with_nan(team, x, problem.n);
  }
}

/// The general kernel of any band routine with a BandCall.
template <class T, class Team>
BASALT_INLINE void run_band_share(const Team& team, const BandCall& call, Index number) {
  const Problem& problem = call.problem;
  const BandShare share(problem, number);
  if (!is_band_cholesky(problem.routine))
    return run_band_general<T>(team, call, share.member, share.first_rhs, share.end_rhs);
  run_band_cholesky<T>(
      team, call, share,
      [&](const OperandView<T>& a) { return factor_cholesky(team, a, problem.n, problem.kl); },
      [&](const OperandView<T>& stored, T* x) { solve_cholesky(team, problem, stored, problem.kl, x); });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
