#include "gpu/dense/plans.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

void list_dense_variants(std::vector<Variant>& /*all*/) {}

std::optional<DensePlan> plan_dense(const Problem& problem, const Variant& variant) {
  if (variant.kernel == "general" && variant.threads > 0) return plan_dense_general(problem, variant);
  return std::nullopt;
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
