#include "tuning/table.hpp"

#include <basalt/error.hpp>

#include <algorithm>
#include <utility>

namespace basalt::tuning {
namespace {

template <class Letter>
bool lists(std::string_view letters, Letter letter) {
  return letters.contains(std::to_underlying(letter));
}

bool matches(const Rule& rule, const Problem& problem) {
  const Index diagonals = std::max({problem.m, problem.n, Index{1}}) - 1;
  return rule.routines.contains(problem.routine) && rule.count.contains(problem.count) &&
         rule.kl.contains(std::min(problem.kl, diagonals)) &&
         rule.ku.contains(std::min(problem.ku, diagonals)) && rule.n.contains(problem.n) &&
         rule.m.contains(problem.m) && rule.k.contains(problem.k) && rule.nrhs.contains(problem.nrhs) &&
         lists(rule.precisions, problem.precision) && lists(rule.ops, problem.op) &&
         lists(rule.ops_b, problem.op_b) && lists(rule.sides, problem.side);
}

std::span<const Rule> rules_for(DeviceFamily family, Routine routine) {
  if (is_dense(routine)) {
    if (family == DeviceFamily::Offload) return offload_dense_rules();
    return family == DeviceFamily::Gpu ? gpu_dense_rules() : cpu_dense_rules(family);
  }
  if (family == DeviceFamily::Offload) return is_blas(routine) ? offload_blas_rules() : offload_rules();
  if (family == DeviceFamily::Gpu) return is_blas(routine) ? gpu_blas_rules() : gpu_rules();
  return is_blas(routine) ? cpu_blas_rules(family) : cpu_rules(family);
}

/// Every part must be smaller than the whole, or another routine.
bool can_compose(const Problem& problem, const Variant& variant) {
  switch (problem.routine) {
    case Routine::Getrf:
    case Routine::Potrf:
      return variant == halving(variant.block) && std::min(problem.m, problem.n) > variant.block;
    case Routine::Geqrf:
      return variant == panels(variant.block) && problem.n > variant.block;
    case Routine::Unmqr:
      return variant == panels(variant.block);
    default:
      return variant == split && (problem.routine == Routine::Gbsv || is_dense(problem.routine));
  }
}

}  // namespace

bool supports(const Backend& backend, const Problem& problem, const Variant& variant) {
  const bool has_no_sums = is_empty(problem) || (problem.k == 0 && !is_copy(problem.routine));
  if (is_blas(problem.routine) && has_no_sums) return variant == general;
  return is_composed(variant) ? can_compose(problem, variant) : backend.supports(problem, variant);
}

const Variant& look_up(const Backend& backend, const Problem& problem) {
  for (const Rule& rule : rules_for(backend.family(), problem.routine)) {
    if (matches(rule, problem) && supports(backend, problem, rule.variant)) return rule.variant;
  }
  throw Error(Error::Kind::Unavailable, "the tuning table has no kernel for this problem");
}

}  // namespace basalt::tuning
