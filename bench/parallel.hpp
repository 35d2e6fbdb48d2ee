#pragma once

#include <basalt/types.hpp>

#include <omp.h>

namespace basalt::bench {

/// Calls `body(member)`, which must not throw, for each member. Serial work opens no parallel region, whose
/// cost would count against the peer.
template <class Body>
void for_each_member(int threads, Index count, const Body& body) {
  if (threads == 1 || count == 1) {
    for (Index member = 0; member < count; ++member) body(member);
    return;
  }
#pragma omp parallel for schedule(static) num_threads(threads)
  for (Index member = 0; member < count; ++member) body(member);
}

/// For set-up and checks, which are not timed.
template <class Body>
void for_each_member_on_all_cores(Index count, const Body& body) {
  for_each_member(omp_get_max_threads(), count, body);
}

}  // namespace basalt::bench
