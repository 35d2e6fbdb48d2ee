#include "tuner/contest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace basalt::bench {
namespace {

/// Smaller differences may be noise.
constexpr double margin = 1.05;
constexpr std::size_t most_finalists = 3;

struct Entrant {
  Variant variant;
  /// In the middle of the class.
  double speed_up = 0;
};

/// One case of a class, ready to be run.
class Heat {
 public:
  Heat(const Case& row, const MakeWorkload& make, std::vector<std::string>& faults)
      : row_(row), workload_(make(row)), faults_(faults) {
    workload_->prepare();
    built_in_result_ = measure(built_in_);
  }

  /// The variants that can run it, but for the built-in choice.
  [[nodiscard]] std::vector<Variant> challengers() const {
    std::vector<Variant> found = workload_->choices();
    std::erase(found, built_in_);
    return found;
  }

  /// From a few calls. Empty if the result is wrong.
  std::optional<double> rough_speed_up(const Variant& variant) {
    const Measurement measured = measure(variant);
    if (!measured.fault.empty()) return std::nullopt;
    return built_in_result_.microseconds / measured.microseconds;
  }

  /// The speed-up that a challenger needs: none, if the built-in choice is wrong.
  [[nodiscard]] double bar(double usual) const { return built_in_result_.fault.empty() ? usual : 0; }

  /// The two take turns, so that a disturbance meets both, and the median of the rounds counts.
  double speed_up(const Variant& variant) {
    constexpr int runs = 2;
    std::array<double, 3> ratios{};
    for (double& ratio : ratios) {
      const double built_in_time = workload_->time(workload_->choose(built_in_), runs);
      ratio = built_in_time / workload_->time(workload_->choose(variant), runs);
    }
    std::ranges::sort(ratios);
    return ratios[1];
  }

 private:
  Measurement measure(const Variant& variant) {
    Measurement measured = workload_->measure(workload_->choose(variant), 1);
    if (measured.fault.empty()) return measured;
    faults_.push_back(
        fmt::format("wrong result from '{}' for {}: {}", to_string(variant), to_csv(row_), measured.fault));
    return measured;
  }

  const Case& row_;
  std::unique_ptr<Workload> workload_;
  std::vector<std::string>& faults_;
  Variant built_in_ = workload_->built_in_choice();
  Measurement built_in_result_;
};

/// Leaves those that are faster by `least`, the fastest first.
void rank(std::vector<Entrant>& entrants, double least) {
  std::erase_if(entrants, [&](const Entrant& entrant) { return entrant.speed_up < least; });
  std::ranges::stable_sort(entrants, std::greater(), &Entrant::speed_up);
}

std::vector<Entrant> finalists(Heat middle) {
  std::vector<Entrant> entrants;
  for (const Variant& variant : middle.challengers()) {
    if (const std::optional<double> speed_up = middle.rough_speed_up(variant))
      entrants.push_back({variant, *speed_up});
  }
  rank(entrants, middle.bar(1));
  entrants.resize(std::min(entrants.size(), most_finalists));
  for (Entrant& entrant : entrants) entrant.speed_up = middle.speed_up(entrant.variant);
  rank(entrants, middle.bar(margin));
  return entrants;
}

}  // namespace

Verdict hold_contest(const ProblemClass& problems, const MakeWorkload& make) {
  Verdict verdict;
  std::vector<Entrant> entrants = finalists(Heat(problems.middle, make, verdict.faults));
  for (const Case& row : problems.corners) {
    if (entrants.empty()) break;
    Heat corner(row, make, verdict.faults);
    // Where a variant cannot run, its rule is passed over and does no harm.
    const std::vector<Variant> challengers = corner.challengers();
    std::erase_if(entrants, [&](const Entrant& entrant) {
      return std::ranges::contains(challengers, entrant.variant) &&
             (!corner.rough_speed_up(entrant.variant) ||
              corner.speed_up(entrant.variant) < corner.bar(1 / margin));
    });
  }
  if (!entrants.empty()) {
    verdict.winner = entrants.front().variant;
    verdict.speed_up = entrants.front().speed_up;
  }
  return verdict;
}

}  // namespace basalt::bench
