// The BLAS schedules of one instruction set.
#pragma once

#include <algorithm>

#include "core/calls.hpp"
#include "cpu/job.hpp"

namespace basalt::cpu {

using BlasJob = Job<BlasCall>;
using BlasPlanner = BlasJob (*)(const Problem& problem, int block);

struct BlasPlanners {
  BlasPlanner tiny;
  BlasPlanner direct;
  BlasPlanner packed;
  BlasPlanner sweeps;
  BlasPlanner dots;
  BlasPlanner triangular;
  BlasPlanner halves;
  BlasPlanner cached;
  BlasPlanner streamed;
  BlasPlanner lines;
  BlasPlanner exchange;
};

/// The most rows and the most terms of a sum that `tiny` takes.
inline constexpr int tiny_size = 4;

/// Whether `dots` finds its long rows in B's columns rather than in A.
inline bool dots_transposes(const Problem& problem) { return problem.m < problem.n; }

/// Tasks come in groups of `size`. Calls `function(group, from, to)` for the part of each group that lies
/// among tasks `first` to `end`, so that a thread takes its neighbouring tasks as one.
template <class Function>
BASALT_INLINE void for_each_span(Index first, Index end, Index size, const Function& function) {
  Index group = first / size;
  for (Index start = group * size; start < end; start += size, ++group) {
    function(group, std::max<Index>(first - start, 0), std::min(end - start, size));
  }
}

}  // namespace basalt::cpu
