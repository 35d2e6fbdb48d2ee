// What the fast schedules report about a member.
#pragma once

#include "kernels/dense_view.hpp"
#include "kernels/team.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Makes the solution of a member that failed NaN.
template <class T>
[[gnu::cold]] void spoil(const OperandView<T>& x, Index rows, Index columns) {
  for (Index j = 0; j < columns; ++j) {
    for (Index i = 0; i < rows; ++i) x.stored(i, j) = not_a_number<T>();
  }
}

/// If the call asks for it. `step_at(j)` is the pair of U(j, j) and pivot j.
template <class T, class StepAt>
BASALT_INLINE void store_determinant(const DenseCall& call, Index member, const StepAt& step_at) {
  if (call.log_abs == nullptr && call.sign == nullptr) return;
  Determinant<T> determinant;
  for (Index j = 0; j < call.problem.n && !is_zero(determinant.sign); ++j) {
    const auto [diagonal, pivot] = step_at(j);
    determinant.multiply(diagonal, pivot != j + 1);
  }
  determinant.store(SingleThread{}, call, member, true);
}

}  // namespace BASALT_TARGET
}  // namespace basalt
