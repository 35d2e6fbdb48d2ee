// Fast schedules only note that a member may have failed. What failed is worked out here, afterwards.
#pragma once

#include <cstdint>

#include "kernels/band_general.hpp"
#include "kernels/team.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Whether a square member's pivots may be used as addresses.
inline bool has_valid_pivots(const BandShape<>& shape, const Pivot* pivots) {
  const auto n = static_cast<std::uint32_t>(shape.n);
  std::uint32_t farthest = 0;
  std::uint32_t last = 0;
  for (Index j = 0; j < shape.n; ++j) {
    const std::uint32_t row = static_cast<std::uint32_t>(pivots[j]) - 1;
    farthest = std::max(farthest, row - static_cast<std::uint32_t>(j));
    last = std::max(last, row);
  }
  return farthest <= shape.lower && last < n;
}

template <class T>
[[gnu::cold]] Info examine(const BandCall& call, Index member, Index first_rhs, Index end_rhs) {
  const BandShape<> shape(call.problem);
  const Info info =
      inspect_factors(SingleThread{}, shape, band_of<T>(call, member), call.pivots.at<Pivot>(member));
  for (Index rhs = first_rhs; info != 0 && rhs < end_rhs; ++rhs) {
    fill_with_nan(SingleThread{}, right_hand_sides_of<T>(call, member).column(rhs), shape.n);
  }
  return info;
}

/// Sets the member's info and, if it failed, makes right-hand sides `first_rhs` to `end_rhs` NaN.
template <class T>
BASALT_INLINE void conclude(const BandCall& call, Index member, bool suspect, Index first_rhs,
                            Index end_rhs) {
  const Info info = suspect ? examine<T>(call, member, first_rhs, end_rhs) : 0;
  if (call.info != nullptr && first_rhs == 0) call.info[member] = info;
}

}  // namespace BASALT_TARGET
}  // namespace basalt
