// A *team* is the threads that work on one member. General kernels need this much of one; gpu/team.hpp
// adds what warps offer.
#pragma once

#include <basalt/types.hpp>

#include "core/portable.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

struct SingleThread {
  static BASALT_INLINE int rank() { return 0; }
  static BASALT_INLINE int size() { return 1; }
  /// Waits for the team, and makes its writes visible to it.
  static BASALT_INLINE void sync() {}
  /// Combines the threads' values and gives each the same result. Includes a `sync`.
  template <class T, class Combine>
  static BASALT_INLINE T reduce(T value, Combine /*combine*/) {
    return value;
  }
};

template <class T, class Team>
BASALT_INLINE T sum_over(const Team& team, T own) {
  return team.reduce(own, [](T a, T b) { return a + b; });
}

/// Shares a rectangle among a team, in runs down the columns so that neighbours touch neighbouring memory.
template <class Team, class Function>
BASALT_INLINE void for_each_entry(const Team& team, Index rows, Index columns, const Function& function) {
  int run = 1;
  while (run < rows && team.size() % (2 * run) == 0 && run < 32) run *= 2;
  for (Index j = team.rank() / run; j < columns; j += team.size() / run) {
    for (Index i = team.rank() % run; i < rows; i += run) function(i, j);
  }
}

/// The same in the order in which a view is stored, by columns or by rows.
template <class Team, class View, class Function>
BASALT_INLINE void for_each_stored(const Team& team, const View& view, Index rows, Index columns,
                                   const Function& function) {
  if (view.row_step == 1) {
    for_each_entry(team, rows, columns, function);
  } else {
    for_each_entry(team, columns, rows, [&](Index j, Index i) { function(i, j); });
  }
}

}  // namespace BASALT_TARGET
}  // namespace basalt
