#include "gpu/dense/plans.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

void list_dense_variants(std::vector<Variant>& all) {
  for (const LaneClass& shape : lane_classes)
    all.push_back({.kernel = "lanes", .threads = shape.lanes, .rows = shape.rows});
  all.push_back({.kernel = "vector"});
  for (const int rows : {1, 2, 4}) all.push_back({.kernel = "block", .rows = rows});
  for (const int threads : {32, 64, 128, 256}) all.push_back({.kernel = "left", .threads = threads});
  for (const int threads : {64, 256, 512}) all.push_back({.kernel = "spread", .threads = threads});
}

std::optional<DensePlan> plan_dense(const Problem& problem, const Variant& variant) {
  const Routine routine = problem.routine;
  if (variant.kernel == "lanes") return plan_dense_lanes(problem, variant);
  if (variant.kernel == "vector") return plan_dense_vector(problem, variant);
  if (variant.kernel == "block") {
    if (routine == Routine::Getrf || routine == Routine::Inverse) return plan_block_lu(problem, variant);
    if (routine == Routine::Geqrf || routine == Routine::Unmqr) return plan_block_qr(problem, variant);
  }
  if (variant.kernel == "spread") {
    if (routine == Routine::Getrf) return plan_spread_lu(problem, variant);
    if (routine == Routine::Geqrf) return plan_spread_qr(problem, variant);
  }
  if (variant.kernel == "left" && routine == Routine::Potrf) return plan_block_cholesky(problem, variant);
  if (variant.kernel == "general" && variant.threads > 0) return plan_dense_general(problem, variant);
  return std::nullopt;
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
