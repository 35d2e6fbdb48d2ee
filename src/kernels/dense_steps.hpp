// The Steps of composed routines, for any team.
#pragma once

#include <array>

#include "kernels/dense_general.hpp"
#include "kernels/least_squares.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The row that swap j exchanges with row j.
BASALT_INLINE Index partner_of(const Pivot* pivots, Index j, Index m) {
  return is_valid_pivot(pivots[j], j, m) ? pivots[j] - 1 : j;
}

/// A run of swaps touches two rows each. A thread takes one of these, and finds where its content comes from,
/// so that a column's moves do not wait for each other.
template <class T, class Team>
BASALT_INLINE void swap_rows(const Team& team, const Pivot* pivots, Index swaps, bool backwards,
                             const OperandView<T>& b, Index m, Index columns) {
  const auto swap_at = [&](Index turn) { return backwards ? swaps - 1 - turn : turn; };
  if (team.size() == 1) {
    for (Index c = 0; c < columns; ++c) {
      for (Index turn = 0; turn < swaps; ++turn)
        exchange(b.stored(swap_at(turn), c), b.stored(partner_of(pivots, swap_at(turn), m), c));
    }
    return;
  }
  constexpr int together = 8;
  for (Index first = 0; first < swaps; first += team.size() / 2) {
    const Index end = std::min<Index>(first + team.size() / 2, swaps);
    const Index own = swap_at(std::min<Index>(first + team.rank() / 2, end - 1));
    const Index target = team.rank() % 2 == 0 ? own : partner_of(pivots, own, m);
    Index source = target;
    for (Index turn = end - 1; turn >= first; --turn) {
      const Index j = swap_at(turn);
      source = across_swap(source, j, partner_of(pivots, j, m));
    }
    for (Index left = 0; left < columns; left += together) {
      const Index moves = source == target ? 0 : columns - left;
      std::array<T, together> moved{};
      BASALT_UNROLL
      for (int c = 0; c < together; ++c) {
        if (c < moves) moved[c] = b.stored(source, left + c);
      }
      team.sync();
      BASALT_UNROLL
      for (int c = 0; c < together; ++c) {
        if (c < moves) b.stored(target, left + c) = moved[c];
      }
    }
    team.sync();
  }
}

template <class T, class Team>
BASALT_INLINE Info inspect(const Team& team, Step step, const DenseCall& call, Index member) {
  const OperandView<T> a(call.a, member);
  const Index n = call.problem.n;
  if (step == Step::InspectCholesky) return inspect_cholesky(team, a, n);
  return inspect_lu(team, a, call.pivots.at<Pivot>(member), call.problem.m, n);
}

/// Entry (i, j) of B, in the steps that set each on its own.
template <class T>
BASALT_INLINE T entry_after(Step step, const OperandView<T>& a, const T* tau, Index i, Index j) {
  const T of_identity(RealOf<T>(i == j ? 1 : 0));
  if (step == Step::Copy) return a.stored(i, j);
  if (step == Step::Identity) return of_identity;
  if (step == Step::Clear || is_zero(tau[j])) return zero<T>();
  return i > j ? a(i, j) : of_identity;
}

inline constexpr Index rows_in_share = 128;

/// Steps that take each entry on its own share out the rows too.
BASALT_INLINE Index row_shares(Step step, const Problem& problem) {
  const bool is_by_entry = step == Step::Copy || step == Step::Clear || step == Step::Identity ||
                           step == Step::Reflectors || step == Step::FindHuge;
  return is_by_entry ? std::max<Index>((problem.m + rows_in_share - 1) / rows_in_share, 1) : 1;
}

/// These take all columns of a member, since they write to its workspace.
BASALT_INLINE bool is_of_gels(Step step) {
  return step == Step::FindHuge || step == Step::ScaleDown || step == Step::ConcludeGels;
}

BASALT_INLINE Index step_tasks(Step step, const Problem& problem) {
  return (is_of_gels(step) ? problem.count : ColumnShare::tasks(problem)) * row_shares(step, problem);
}

/// Runs one of `step_tasks`.
template <class T, class Team>
BASALT_INLINE void run_step(const Team& team, Step step, const DenseCall& call, Index task) {
  const Problem& problem = call.problem;
  const Index down = row_shares(step, problem);
  const Index top = task % down * rows_in_share;
  const Index rows = down == 1 ? problem.m : std::min(problem.m - top, Index{rows_in_share});
  if (is_of_gels(step)) {
    const GelsMember<T, Team> member(team, call, task / down);
    if (step == Step::FindHuge) return member.find_huge(top, rows);
    if (step == Step::ScaleDown) return member.scale_down();
    const Info info = member.conclude();
    if (team.rank() == 0) call.info[task] = info;
    return;
  }
  const ColumnShare share(problem, task / down);
  const OperandView<T> a(call.a, share.member);
  const OperandView<T> b = OperandView<T>(call.b, share.member).from(0, share.first);
  auto* const pivots = call.pivots.at<Pivot>(share.member);
  const T* const tau = call.tau.at<T>(share.member);
  const auto set_b = [&](const auto& entry) {
    for_each_stored(team, b, rows, share.count,
                    [&](Index i, Index j) { b.stored(top + i, j) = entry(top + i, j); });
  };
  switch (step) {
    case Step::Swap:
    case Step::SwapBack:
      swap_rows(team, pivots, problem.k, step == Step::SwapBack, b, problem.m, share.count);
      return;
    case Step::ShiftPivots:
      for (Index j = team.rank(); j < problem.k; j += team.size()) pivots[j] += static_cast<Pivot>(problem.m);
      return;
    case Step::InspectLu:
    case Step::InspectCholesky: {
      const Info info = inspect<T>(team, step, call, share.member);
      if (call.info != nullptr && share.first == 0 && team.rank() == 0) call.info[share.member] = info;
      if (info != 0) set_b([](Index /*i*/, Index /*j*/) { return not_a_number<T>(); });
      return;
    }
    case Step::Determinant: {
      Determinant<T> own;
      for (Index j = team.rank(); j < problem.n && !is_zero(own.sign); j += team.size())
        own.multiply(a(j, j), pivots[j] != j + 1);
      own.store(team, call, share.member, team.rank() == 0);
      return;
    }
    case Step::ReflectorDiagonal:
      for (Index j = team.rank(); j < share.count; j += team.size()) {
        b.stored(share.first + j, j) =
            Divisor<T>::of(tau_to_apply(call, tau[share.first + j])).divide(T(RealOf<T>(1)));
      }
      return;
    default:
      set_b([&](Index i, Index j) { return entry_after(step, a, tau, i, share.first + j); });
  }
}

}  // namespace BASALT_TARGET
}  // namespace basalt
