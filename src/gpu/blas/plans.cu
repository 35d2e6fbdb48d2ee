#include "gpu/blas/plans.hpp"

#include <algorithm>

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

std::optional<BlasPlan> plan_copy(const Problem& problem, const Variant& variant) {
  if (variant.kernel == "move") return plan_entry_copy(problem, variant);
  if (variant.kernel == "turn" && problem.routine != Routine::Copy)
    return plan_block_transpose(problem, variant);
  return std::nullopt;
}

std::optional<BlasPlan> plan_triangular(const Problem& problem, const Variant& variant) {
  if (variant.kernel == "halves") return plan_halves(problem, variant);
  if (variant.kernel == "column") return plan_column_triangular(problem, variant);
  if (variant.kernel == "tile") return plan_warp_triangular(problem, variant);
  return std::nullopt;
}

std::optional<BlasPlan> plan_product(const Problem& problem, const Variant& variant) {
  if (problem.routine == Routine::Gemv || (problem.routine == Routine::Gemm && problem.n == 1)) {
    if (variant.kernel == "slices") return plan_sliced_product(problem, variant);
    if (variant.kernel == "short") return plan_short_sums(problem, variant);
    if (problem.routine == Routine::Gemv) return std::nullopt;
  }
  if (variant.kernel == "entry") return plan_entry_product(problem, variant);
  if (variant.kernel == "gathered" && problem.routine == Routine::Gemm)
    return plan_gathered_product(problem, variant);
  if (is_rank_one(problem.routine)) return std::nullopt;
  if (variant.kernel == "tile") return plan_warp_product(problem, variant);
  if (variant.kernel == "staged") return plan_block_product(problem, variant);
  return std::nullopt;
}

}  // namespace

void list_blas_variants(std::vector<Variant>& all) {
  for (const int block : {1, 2, 4}) all.push_back({.kernel = "entry", .block = block});
  for (const int threads : {128, 256}) {
    for (const int rows : {1, 2}) {
      for (const int block : {8, 16, 64})
        all.push_back({.kernel = "slices", .threads = threads, .block = block, .rows = rows});
    }
  }
  all.push_back({.kernel = "short"});
  for (const int rows : {8, 16}) all.push_back({.kernel = "tile", .block = 8, .rows = rows});
  all.push_back({.kernel = "tile", .block = 16, .rows = 16});
  for (const int rows : {32, 64}) {
    for (const int block : {32, 64}) all.push_back({.kernel = "staged", .block = block, .rows = rows});
  }
  for (const int block : {32, 64, 128}) all.push_back({.kernel = "halves", .block = block});
  all.push_back({.kernel = "column"});
  for (const int members : {0, 4}) all.push_back({.kernel = "move", .members = members});
  for (const int members : {2, 4}) all.push_back({.kernel = "gathered", .members = members});
  for (const int threads : {128, 256}) all.push_back({.kernel = "turn", .threads = threads, .block = 32});
  for (const int threads : {256, 512}) all.push_back({.kernel = "turn", .threads = threads, .block = 64});
  all.push_back({.kernel = "general"});
}

std::optional<BlasPlan> plan_blas(const Problem& problem, const Variant& variant) {
  if (variant == Variant{.kernel = "general"}) return plan_blas_general(problem, variant);
  // The other kernels count in an int, with room to run past the end.
  if (std::max({problem.m, problem.n, problem.k}) >= Index{1} << 30) return std::nullopt;
  if (is_copy(problem.routine)) return plan_copy(problem, variant);
  return is_triangular(problem.routine) ? plan_triangular(problem, variant) : plan_product(problem, variant);
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
