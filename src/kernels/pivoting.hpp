// LAPACK's pivot rule: the first entry with the largest |re| + |im|.
#pragma once

#include "kernels/value.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The best of the candidates offered so far. A NaN never displaces another, so the row stays in range.
template <class V, class Row = CountOf<V>>
struct PivotSearch {
  RealOf<V> largest;
  Row row;

  BASALT_INLINE PivotSearch(V first, Row first_row) : largest(magnitude(first)), row(first_row) {}

  /// Rows are offered in ascending order. Returns whether this one leads.
  BASALT_INLINE auto offer(V candidate, Row candidate_row) {
    const RealOf<V> size = magnitude(candidate);
    const auto leads = size > largest;
    largest = select(leads, size, largest);
    row = select(leads, candidate_row, row);
    return leads;
  }

  /// Which of two searches over interleaved rows wins.
  static BASALT_INLINE bool beats(PivotSearch a, PivotSearch b) {
    const bool is_larger = a.largest > b.largest;
    const bool is_smaller = b.largest > a.largest;
    return select(a.row < b.row, !is_smaller, is_larger);
  }

  static BASALT_INLINE PivotSearch merge(PivotSearch a, PivotSearch b) { return beats(a, b) ? a : b; }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
