#pragma once

#include "core/routines.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// An independent part of a band call: a member, or in gbtrs and pbtrs one right-hand side of a member.
struct BandShare {
  Index member;
  Index first_rhs = 0;
  Index end_rhs;

  static BASALT_INLINE Index count(const Problem& problem) {
    return problem.count * (only_solves(problem.routine) ? problem.nrhs : 1);
  }

  BASALT_INLINE BandShare(const Problem& problem, Index number) : member(number), end_rhs(problem.nrhs) {
    if (!only_solves(problem.routine)) return;
    member = number / problem.nrhs;
    first_rhs = number % problem.nrhs;
    end_rhs = first_rhs + 1;
  }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
