// Gaussian elimination on a few equations that stay in registers.
#pragma once

#include "kernels/band_window.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The coefficients of `Width` - 1 unknowns, and then the right-hand side.
template <class V, std::size_t Width>
using Equation = std::array<V, Width>;

template <class V, std::size_t Count, std::size_t Width>
struct Eliminated {
  Equation<V, Width> pivot;
  /// The others, without the first unknown.
  std::array<Equation<V, Width - 1>, Count - 1> rest;
};

template <class V, std::size_t Count, std::size_t Width>
BASALT_INLINE Eliminated<V, Count, Width> eliminate_first(
    const std::array<Equation<V, Width>, Count>& given) {
  constexpr int last = Count - 1;
  const auto column_of = [&](int c) BASALT_INLINE_LAMBDA {
    Slider<V, last> column;
    BASALT_UNROLL
    for (int i = 0; i < last; ++i) column.entries[i] = given[i][c];
    return column;
  };
  const auto step = EliminationStep<V, last>::of(column_of(0), given[last][0]);
  Eliminated<V, Count, Width> result;
  result.pivot[0] = step.pivot;
  BASALT_UNROLL
  for (int c = 1; c < int{Width}; ++c) {
    Slider<V, last> column = column_of(c);
    result.pivot[c] = column.lower_step(given[last][c], step.offset, step.multipliers);
    BASALT_UNROLL
    for (int i = 0; i < last; ++i) result.rest[i][c - 1] = column.entries[i];
  }
  return result;
}

/// The first unknown, given the others. The second is used last, since it is usually the newest.
template <class V, std::size_t Width>
BASALT_INLINE V solve_for_first(const Equation<V, Width>& equation, const std::array<V, Width - 2>& others) {
  V rest = equation[Width - 1];
  BASALT_UNROLL
  for (int c = Width - 2; c > 0; --c) rest = minus_product(rest, equation[c], others[c - 1]);
  return Divisor<V>::of(equation[0]).divide(rest);
}

}  // namespace BASALT_TARGET
}  // namespace basalt
