#include "gpu/kernels.hpp"

#include <vector>

#include "core/undying.hpp"
#include "gpu/band/plans.hpp"
#include "gpu/blas/plans.hpp"
#include "gpu/dense/plans.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

std::vector<Variant> list_variants() {
  std::vector<Variant> all = band_variants();
  list_blas_variants(all);
  list_dense_variants(all);
  return all;
}

}  // namespace

std::span<const Variant> variants() {
  return undying([] { return list_variants(); });
}

bool supports(const Stream& stream, const Problem& problem, const Variant& variant) {
  const auto fits = [&](const auto& found) {
    return found && found->grid.scratch_bytes <= stream.max_scratch_bytes;
  };
  if (problem.routine == Routine::Gtsv) return fits(plan_tridiagonal(problem, variant));
  if (is_dense(problem.routine)) return fits(plan_dense(problem, variant));
  return is_blas(problem.routine) ? fits(plan_blas(problem, variant)) : fits(plan_band(problem, variant));
}

Variant large_product_variant(const Stream& stream, const Problem& problem) {
  const Variant suited = problem.n == 1 ? Variant{.kernel = "slices", .threads = 256, .block = 16, .rows = 1}
                                        : Variant{.kernel = "staged", .block = 32, .rows = 64};
  return supports(stream, problem, suited) ? suited : Variant{.kernel = "general"};
}

void run(const Stream& stream, const BandCall& call, const Variant& variant) {
  start(plan_band(call.problem, variant), stream, call, variant);
}

void run(const Stream& stream, Workspace& exchange, TridiagonalCall call, const Variant& variant) {
  const std::optional<TridiagonalPlan> found = plan_tridiagonal(call.problem, variant);
  if (!found || found->workspace_bytes == 0) return start(found, stream, call, variant);
  call.workspace = exchange.reserve(found->workspace_bytes);
  for (const Pass pass : {Pass::Reduce, Pass::Join, Pass::Finish}) {
    call.pass = pass;
    start(found, stream, call, variant);
  }
}

void run(const Stream& stream, const BlasCall& call, const Variant& variant) {
  const std::optional<BlasPlan> found =
      has_int_steps(call) ? plan_blas(call.problem, variant) : plan_blas_general(call.problem, variant);
  start(found, stream, call, variant);
}

void run(Stream stream, Workspace& exchange, const DenseCall& call, const Variant& variant) {
  if (variant.kernel == "spread")
    stream.exchange = exchange.reserve(stream.processors * exchange_bytes_a_block);
  start(plan_dense(call.problem, variant), stream, call, variant);
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
