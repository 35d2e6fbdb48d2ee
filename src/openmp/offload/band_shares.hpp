#pragma once

#include <basalt/variants.hpp>

#include "core/portable.hpp"

namespace basalt::openmp {

/// An independent part of a band call: a member, or in gbtrs one right-hand side of a member.
struct BandShare {
  Index member;
  Index first_rhs = 0;
  Index end_rhs;

  static BASALT_INLINE Index count(const Problem& problem) {
    return problem.count * (problem.routine == Routine::Gbtrs ? problem.nrhs : 1);
  }

  BASALT_INLINE BandShare(const Problem& problem, Index number) : member(number), end_rhs(problem.nrhs) {
    if (problem.routine != Routine::Gbtrs) return;
    member = number / problem.nrhs;
    first_rhs = number % problem.nrhs;
    end_rhs = first_rhs + 1;
  }
};

}  // namespace basalt::openmp
