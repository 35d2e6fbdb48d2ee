// A *team* is the threads that work on one member. General kernels need this much of one; gpu/team.hpp
// adds what warps offer.
#pragma once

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

}  // namespace BASALT_TARGET
}  // namespace basalt
