#include <basalt/views.hpp>

#include "core/triangle_halves.hpp"
#include "gpu/blas/plans.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

constexpr Variant leaf{.kernel = "tile", .block = 16, .rows = 16};
constexpr Variant small_product{.kernel = "staged", .block = 32, .rows = 32};
constexpr Variant large_product{.kernel = "staged", .block = 32, .rows = 64};

const Variant& variant_for(const Problem& part) {
  if (part.routine != Routine::Gemm) return leaf;
  const bool fills_large_tiles =
      std::min(part.m, part.n) >= 64 && (part.m / 64) * (part.n / 32) * part.count >= 512;
  return fills_large_tiles ? large_product : small_product;
}

void start_halves(const Stream& stream, const Grid& /*grid*/, const BlasCall& call, const Variant& variant) {
  TriangleHalves(call, variant.block, [&](const BlasCall& part) {
    const Variant& suited = variant_for(part.problem);
    start(plan_blas(part.problem, suited), stream, part, suited);
  }).run();
}

}  // namespace

std::optional<BlasPlan> plan_halves(const Problem& problem, const Variant& variant) {
  // A member with an alpha of 0 would still read A in the updates of a solve.
  if (problem.m <= variant.block || (problem.routine == Routine::Trsm && problem.per_member_scalars))
    return std::nullopt;
  // No part has more jobs than the whole in the smallest tiles, nor needs more scratch than a large product.
  if (!plan_warp_product(problem, leaf)) return std::nullopt;
  std::optional<BlasPlan> plan = plan_block_product(problem, large_product);
  if (plan) plan->start = start_halves;
  return plan;
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
