#include "cpu/band/variants.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "cpu/workers.hpp"

namespace basalt::cpu {
namespace {

bool always(const Problem& /*problem*/) { return true; }
bool never(const Problem& /*problem*/) { return false; }

/// Lanes count rows in floats, which are exact up to 2^24.
bool has_countable_rows(const Problem& problem) {
  return std::min(problem.kl + problem.ku, std::max(problem.m, problem.n)) < Index{1} << 23;
}
bool solves_only(const Problem& problem) {
  return problem.routine == Routine::Gbtrs && has_countable_rows(problem);
}
bool factors(const Problem& problem) {
  return problem.routine != Routine::Gbtrs && has_countable_rows(problem);
}

/// Lanes move whole columns of the array, also diagonals that lie outside the matrix.
bool is_narrow(const Problem& problem) { return band_rows(problem.kl, problem.ku) <= 200; }

/// The lanes of Cholesky keep whole bands in scratch.
bool is_short_and_narrow(const Problem& problem) {
  return is_narrow(problem) && problem.n * (problem.kl + 2) <= Index{1} << 19;
}

struct Schedule {
  BandPlanner BandPlanners::* planner;
  bool (*supports)(const Problem&);
};

Schedule schedule_of(Routine routine, const Variant& variant) {
  if (is_band_cholesky(routine) && variant.kernel != "general") {
    // Its lanes keep whole bands, so the shorter block would be the same kernel.
    if (variant.kernel == "lanes" && variant.block == 1024)
      return {&BandPlanners::cholesky_lanes, is_short_and_narrow};
    return {&BandPlanners::cholesky_columns, variant.kernel == "columns" ? always : never};
  }
  if (variant.kernel == "scalar") return {&BandPlanners::scalar, has_countable_rows};
  if (variant.kernel == "lanes") return {&BandPlanners::lanes, is_narrow};
  if (variant.kernel == "blocked") return {&BandPlanners::blocked, factors};
  if (variant.kernel == "columns") return {&BandPlanners::columns, has_countable_rows};
  if (variant.kernel == "rhs_lanes") return {&BandPlanners::rhs_lanes, solves_only};
  return {&BandPlanners::general, variant.kernel == "general" ? always : never};
}

/// Whether a call takes long enough, some microseconds, to pay for a parallel region.
bool is_worth_threads(const Problem& problem) {
  const auto lower = static_cast<double>(std::min(problem.kl, problem.m));
  const auto diagonals = lower + static_cast<double>(std::min(problem.kl + problem.ku, problem.n) + 1);
  const double passes =
      static_cast<double>(problem.nrhs) + (only_solves(problem.routine) ? 0 : 2 + lower / 4);
  return static_cast<double>(problem.count) * static_cast<double>(problem.n) * (diagonals + 4) * passes > 1e5;
}

}  // namespace

std::span<const Variant> band_variants() {
  static constexpr std::array all{Variant{.kernel = "general"},
                                  Variant{.kernel = "scalar"},

                                  Variant{.kernel = "lanes", .block = 128},
                                  Variant{.kernel = "lanes", .block = 1024},
                                  Variant{.kernel = "rhs_lanes", .block = 128},
                                  Variant{.kernel = "rhs_lanes", .block = 1024},
                                  Variant{.kernel = "blocked", .block = 4},
                                  Variant{.kernel = "blocked", .block = 8},
                                  Variant{.kernel = "blocked", .block = 16},
                                  Variant{.kernel = "blocked", .block = 32},
                                  Variant{.kernel = "columns"}};
  return all;
}

bool supports_band(const Problem& problem, const Variant& variant) {
  return problem.unit_increments && schedule_of(problem.routine, variant).supports(problem);
}

void run_band(const BandPlanners& planners, const BandCall& call, const Variant& variant, int threads) {
  const auto try_to_run = [&](BandPlanner plan) {
    const BandJob job = plan(call.problem, variant.block);
    return run_job(job, call, variant.block, job.tasks > 1 && is_worth_threads(call.problem) ? threads : 1);
  };
  // The general kernel needs no scratch.
  if (!try_to_run(planners.*schedule_of(call.problem.routine, variant).planner))
    std::ignore = try_to_run(planners.general);
}

}  // namespace basalt::cpu
