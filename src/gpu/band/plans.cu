#include "gpu/band/plans.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

std::vector<Variant> band_variants() {
  std::vector<Variant> all{{.kernel = "window"},
                           {.kernel = "warp", .block = 1},
                           {.kernel = "warp", .block = 4},
                           {.kernel = "diagonals"},
                           {.kernel = "direct"}};
  for (const int members : {4, 8, 16, 32}) {
    for (const int block : {8, 16, 32}) {
      all.push_back({.kernel = "thread", .members = members, .block = block});
      all.push_back({.kernel = "rows", .members = members / 2, .block = block});
    }
  }
  for (const int threads : {64, 128, 256}) {
    for (const int rows : {1, 2}) all.push_back({.kernel = "blocked", .threads = threads, .rows = rows});
  }
  for (const int threads : {32, 64, 128, 256}) all.push_back({.kernel = "left", .threads = threads});
  for (const int threads : {32, 128, 512}) all.push_back({.kernel = "general", .threads = threads});
  for (const int threads : {64, 128, 256}) all.push_back({.kernel = "parts", .threads = threads});
  return all;
}

std::optional<Plan> plan_band(const Problem& problem, const Variant& variant) {
  if (!problem.unit_increments)
    return variant.kernel == "direct" ? plan_band_direct(problem, variant) : std::nullopt;
  if (variant.kernel == "general" && variant.threads > 0) return plan_band_general(problem, variant);
  if (variant.kernel == "left" && problem.routine == Routine::Pbtrf)
    return plan_wide_band_cholesky(problem, variant);
  if (is_band_cholesky(problem.routine))
    return variant.kernel == "diagonals" ? plan_band_cholesky(problem, variant) : std::nullopt;
  if (variant.kernel == "thread") {
    return problem.routine == Routine::Gbtrs ? plan_band_thread_solve(problem, variant)
                                             : plan_band_thread_factor(problem, variant);
  }
  if (variant.kernel == "rows") return plan_band_row_factor(problem, variant);
  if (variant.kernel == "window") return plan_band_window(problem, variant);
  if (variant.kernel == "blocked") return plan_band_blocked(problem, variant);
  if (variant.kernel == "warp") return plan_band_warp_solve(problem, variant);
  return std::nullopt;
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
