#include "tuning/table.hpp"

#include <basalt/error.hpp>

#include <algorithm>

namespace basalt::tuning {
namespace {

template <class Letter>
bool lists(std::string_view letters, Letter letter) {
  return std::ranges::find(letters, static_cast<char>(letter)) != letters.end();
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
  if (family == DeviceFamily::Offload) return is_blas(routine) ? offload_blas_rules() : offload_rules();
  if (family == DeviceFamily::Gpu) return is_blas(routine) ? gpu_blas_rules() : gpu_rules();
  return is_blas(routine) ? cpu_blas_rules(family) : cpu_rules(family);
}

}  // namespace

bool supports(const Backend& backend, const Problem& problem, const Variant& variant) {
  const bool has_no_sums = is_empty(problem) || (problem.k == 0 && !is_copy(problem.routine));
  if (is_blas(problem.routine) && has_no_sums) return variant == general;
  return variant == split ? problem.routine == Routine::Gbsv : backend.supports(problem, variant);
}

const Variant& look_up(const Backend& backend, const Problem& problem) {
  for (const Rule& rule : rules_for(backend.family(), problem.routine)) {
    if (matches(rule, problem) && supports(backend, problem, rule.variant)) return rule.variant;
  }
  throw Error(Error::Kind::Unavailable, "the tuning table has no kernel for this problem");
}

}  // namespace basalt::tuning
