// Finds the variant that should serve a class of problems.
#pragma once

#include <basalt/variants.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tuner/classes.hpp"
#include "workload.hpp"

namespace basalt::bench {

struct Verdict {
  /// Empty if the built-in choice is to stay.
  std::optional<Variant> winner;
  /// The built-in choice's time over the winner's, in the middle of the class.
  double speed_up = 1;
  /// One for each wrong result.
  std::vector<std::string> faults;
};

using MakeWorkload = std::function<std::unique_ptr<Workload>(const Case&)>;

/// Times and checks every variant in the middle of the class. One wins if it is clearly faster there than the
/// built-in choice, and right and hardly slower in each corner.
Verdict hold_contest(const ProblemClass& problems, const MakeWorkload& make);

}  // namespace basalt::bench
