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
  for (const int threads : {32, 128, 512}) all.push_back({.kernel = "general", .threads = threads});
  for (const int threads : {64, 128, 256}) all.push_back({.kernel = "parts", .threads = threads});
  list_blas_variants(all);
  list_dense_variants(all);
  return all;
}

std::optional<Plan> plan(const Problem& problem, const Variant& variant) {
  if (!problem.unit_increments)
    return variant.kernel == "direct" ? plan_band_direct(problem, variant) : std::nullopt;
  if (variant.kernel == "general" && variant.threads > 0) return plan_band_general(problem, variant);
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
  return is_blas(problem.routine) ? fits(plan_blas(problem, variant)) : fits(plan(problem, variant));
}

Variant large_product_variant(const Stream& stream, const Problem& problem) {
  const Variant suited = problem.n == 1 ? Variant{.kernel = "slices", .threads = 256, .block = 16, .rows = 1}
                                        : Variant{.kernel = "staged", .block = 32, .rows = 64};
  return supports(stream, problem, suited) ? suited : Variant{.kernel = "general"};
}

void run(const Stream& stream, const BandCall& call, const Variant& variant) {
  if (const std::optional<Plan> found = plan(call.problem, variant))
    found->start(stream, found->grid, call, variant);
}

void run(const Stream& stream, Workspace& exchange, TridiagonalCall call, const Variant& variant) {
  const std::optional<TridiagonalPlan> found = plan_tridiagonal(call.problem, variant);
  if (!found) return;
  if (found->workspace_bytes == 0) return found->start(stream, found->grid, call, variant);
  call.workspace = exchange.reserve(found->workspace_bytes);
  for (const Pass pass : {Pass::Reduce, Pass::Join, Pass::Finish}) {
    call.pass = pass;
    found->start(stream, found->grid, call, variant);
  }
}

void run(const Stream& stream, const BlasCall& call, const Variant& variant) {
  const std::optional<BlasPlan> found =
      has_int_steps(call) ? plan_blas(call.problem, variant) : plan_blas_general(call.problem, variant);
  if (found) found->start(stream, found->grid, call, variant);
}

void run(Stream stream, Workspace& exchange, const DenseCall& call, const Variant& variant) {
  if (variant.kernel == "spread")
    stream.exchange = exchange.reserve(stream.processors * exchange_bytes_a_block);
  if (const std::optional<DensePlan> found = plan_dense(call.problem, variant))
    found->start(stream, found->grid, call, variant);
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
