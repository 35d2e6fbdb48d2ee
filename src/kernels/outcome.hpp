// How a member's failure is reported.
#pragma once

#include "kernels/value.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Of two outcomes for one member, the one to report: bad pivots first, then the earliest zero.
BASALT_INLINE Info first_failure(Info a, Info b) { return a == 0 || (b != 0 && b < a) ? b : a; }

template <class Team>
BASALT_INLINE Info first_failure_in(const Team& team, Info own) {
  return team.reduce(own, [](Info a, Info b) { return first_failure(a, b); });
}

/// What becomes of the solution of a member that failed.
template <class T, class Team>
BASALT_INLINE void fill_with_nan(const Team& team, T* x, Index n) {
  BASALT_NO_UNROLL
  for (Index i = team.rank(); i < n; i += team.size()) x[i] = not_a_number<T>();
}

}  // namespace BASALT_TARGET
}  // namespace basalt
