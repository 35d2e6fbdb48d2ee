// The classes of problems that the tuner decides on, one rule each.
#pragma once

#include <basalt/queue.hpp>
#include <basalt/types.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "cases.hpp"

namespace basalt::bench {

struct ProblemClass {
  /// What stands before the arrow of its rule.
  std::string problems;
  /// For gbtrs.
  Op op = Op::NoTrans;
  bool is_tiled = false;
  Case middle;
  /// The least and the largest sizes, each with the least and the largest count.
  std::vector<Case> corners;
};

/// The routines that can be tuned, and the names of their families.
std::vector<std::string> tunable_names();

/// No two overlap. The most common come first, so that a short run is of most use. Classes whose smallest
/// batch would take too long or not fit are left out.
std::vector<ProblemClass> problem_classes(const Device& device, const std::vector<std::string>& names,
                                          std::string_view precisions);

}  // namespace basalt::bench
