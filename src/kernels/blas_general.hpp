// Any BlasCall, in place, for any team. A thread works on whole entries of C, or whole columns in trmm and
// trsm, so a team never has to sync.
#pragma once

#include <algorithm>

#include "kernels/blas_view.hpp"
#include "kernels/team.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The sum of A(i, l) B(l, j) for l from `first` to `end`.
template <class T>
BASALT_INLINE T row_times_column(const Problem& problem, const OperandView<T>& a, const OperandView<T>& b,
                                 Index i, Index j, Index first, Index end) {
  T sum = zero<T>();
  for (Index l = first; l < end; ++l) sum = sum + entry_of_a(problem, a, i, l) * b(l, j);
  return sum;
}

/// Column j of trmm or trsm. The rows go in the order that leaves each its inputs.
template <class T>
BASALT_INLINE void triangular_column(const Problem& problem, const OperandView<T>& a, const OperandView<T>& c,
                                     T alpha, Index j) {
  const bool lower = problem.uplo == Uplo::Lower;
  const bool solves = problem.routine == Routine::Trsm;
  for (Index step = 0; step < problem.m; ++step) {
    const Index i = lower == solves ? step : problem.m - 1 - step;
    const T others = row_times_column(problem, a, c, i, j, lower ? 0 : i + 1, lower ? i : problem.m);
    const T diagonal = entry_of_a(problem, a, i, i);
    c.stored(i, j) = solves ? diagonal_divisor(diagonal).divide(scaled(alpha, c(i, j)) - others)
                            : scaled(alpha, scaled(diagonal, c(i, j)) + others);
  }
}

/// Cuts a call into tasks, a tile of one member's C each, that may run in any order.
class BlasTasks {
 public:
  static constexpr Index tile_columns = 32;

  BASALT_INLINE explicit BlasTasks(const Problem& problem)
      : tile_rows_(is_triangular(problem.routine) ? problem.m : 128),
        down_((problem.m + tile_rows_ - 1) / tile_rows_),
        per_member_(down_ * ((problem.n + tile_columns - 1) / tile_columns)),
        count_(per_member_ * problem.count) {}

  [[nodiscard]] BASALT_INLINE Index count() const { return count_; }

  template <class T, class Team>
  BASALT_INLINE void run(const Team& team, const BlasCall& call, Index task) const {
    const Problem& problem = call.problem;
    const Index member = task / per_member_;
    const Index top = task % per_member_ % down_ * tile_rows_;
    const Index left = task % per_member_ / down_ * tile_columns;
    const Index rows = std::min(tile_rows_, problem.m - top);
    const Index columns = std::min(Index{tile_columns}, problem.n - left);
    const auto for_each_of_tile = [&](const auto& function) {
      for_each_entry(team, rows, columns, [&](Index i, Index j) { function(top + i, left + j); });
    };

    const OperandView<T> c(call.c, member);
    const T alpha = scalar_of<T>(call.alpha, member);
    const T beta = scalar_of<T>(call.beta, member);
    if (is_zero(alpha) && !is_copy(problem.routine)) {
      for_each_of_tile([&](Index i, Index j) { update_entry(problem, c, i, j, alpha, alpha, beta); });
      return;
    }

    const OperandView<T> a(call.a, member);
    if (problem.routine == Routine::TransposeInPlace) {
      for_each_of_tile([&](Index i, Index j) {
        if (i < j) return;
        const T mirrored = a(j, i);
        c.stored(i, j) = a(i, j);
        c.stored(j, i) = mirrored;
      });
    } else if (is_copy(problem.routine)) {
      for_each_of_tile([&](Index i, Index j) { c.stored(i, j) = a(i, j); });
    } else if (is_triangular(problem.routine)) {
      for (Index j = team.rank(); j < columns; j += team.size())
        triangular_column(problem, a, c, alpha, left + j);
    } else {
      const OperandView<T> b(call.b, member);
      for_each_of_tile([&](Index i, Index j) {
        update_entry(problem, c, i, j, alpha, row_times_column(problem, a, b, i, j, 0, problem.k), beta);
      });
    }
  }

 private:
  Index tile_rows_;
  Index down_;
  Index per_member_;
  Index count_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
