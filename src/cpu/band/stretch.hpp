// Schedules of lanes keep a stretch of a band in scratch at a time, so that scratch does not grow with n.
#pragma once

#include "cpu/band/sweeps.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// One visit to up to `block` steps. A solve visits the stretches going forward, turns round within the last,
/// and visits the others again going backward.
struct Stretch {
  Steps steps;
  bool forward;
  bool backward;

  static BASALT_INLINE Stretch first(const BandShape<>& shape, Index block) { return ahead(shape, block, 0); }

  /// Empty after the last visit.
  [[nodiscard]] BASALT_INLINE Stretch next(const BandShape<>& shape, Index block, bool solves) const {
    if (!backward) return ahead(shape, block, steps.end);
    if (!solves || steps.first == 0) return {};
    return {{steps.first - block, steps.first}, false, true};
  }

  [[nodiscard]] BASALT_INLINE Index size() const { return steps.end - steps.first; }

  /// The columns of the band, and the rows of a right-hand side, that these steps can touch.
  [[nodiscard]] BASALT_INLINE Steps columns(const BandShape<>& shape) const {
    return {steps.first, std::min(steps.end + shape.reach, shape.n)};
  }
  [[nodiscard]] BASALT_INLINE Steps rows(const BandShape<>& shape) const {
    return {steps.first - shape.above(steps.first), columns(shape).end};
  }
  static BASALT_INLINE Index most_columns(const BandShape<>& shape, Index block) {
    return std::min(block + shape.reach, shape.n);
  }
  static BASALT_INLINE Index most_rows(const BandShape<>& shape, Index block) {
    return std::min(block + 2 * shape.reach, shape.n);
  }

 private:
  static BASALT_INLINE Stretch ahead(const BandShape<>& shape, Index block, Index first) {
    const Index end = std::min(first + block, shape.steps());
    return {{first, end}, true, end == shape.steps()};
  }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
