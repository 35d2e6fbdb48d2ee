#include "tuning/table.hpp"

#include <basalt/error.hpp>

#include <algorithm>

#include "tuning/tuned_rules.hpp"

namespace basalt::tuning {
namespace {

/// `diagonals` is the most that the matrix has on one side.
bool matches(const Rule& rule, const Problem& problem, Index count, Index diagonals) {
  return rule.routines.contains(problem.routine) && rule.count.contains(count) &&
         rule.kl.contains(std::min(problem.kl, diagonals)) &&
         rule.ku.contains(std::min(problem.ku, diagonals)) && rule.n.contains(problem.n) &&
         rule.m.contains(problem.m) && rule.k.contains(problem.k) && rule.nrhs.contains(problem.nrhs) &&
         rule.precisions.contains(problem.precision) && rule.ops.contains(problem.op) &&
         rule.ops_b.contains(problem.op_b) && rule.sides.contains(problem.side);
}

/// Null if no rule applies. The rules see `count` in place of the problem's.
const Variant* first_that_applies(const auto& rules, const Backend& backend, const Problem& problem,
                                  Index count) {
  const Index diagonals = std::max({problem.m, problem.n, Index{1}}) - 1;
  for (const Rule& rule : rules) {
    if (matches(rule, problem, count, diagonals) && supports(backend, problem, rule.variant))
      return &rule.variant;
  }
  return nullptr;
}

const Variant* tuned_variant(TunedRules Tuning::* rules, const Backend& backend, const Problem& problem) {
  if (backend.tuned == nullptr || (backend.tuned->*rules).size() == 0) return nullptr;
  return first_that_applies((backend.tuned->*rules).for_problem(problem), backend, problem, problem.count);
}

std::span<const Rule> rules_for(DeviceFamily family, Routine routine) {
  if (routine == Routine::Gtsv || is_band_cholesky(routine)) return structured_band_rules(family);
  if (is_dense(routine)) {
    if (family == DeviceFamily::Offload) return offload_dense_rules();
    return family == DeviceFamily::Gpu ? gpu_dense_rules() : cpu_dense_rules(family);
  }
  if (family == DeviceFamily::Offload) return is_blas(routine) ? offload_blas_rules() : offload_rules();
  if (family == DeviceFamily::Gpu) return is_blas(routine) ? gpu_blas_rules() : gpu_rules();
  return is_blas(routine) ? cpu_blas_rules(family) : cpu_rules(family);
}

/// The batch that would load the GPU of the general rules as `problem` loads this one.
Index like_count(const Backend& backend, const Problem& problem) {
  if (backend.family() != DeviceFamily::Gpu || !is_band_lu(problem.routine)) return problem.count;
  return std::min(problem.count, Index{1} << 40) * gpu_rules_processors / std::max(backend.processors(), 1);
}

/// Every part must be smaller than the whole, or another routine.
bool can_compose(const Problem& problem, const Variant& variant) {
  if (is_band_lu(problem.routine) && !problem.unit_increments) return variant == repacked;
  switch (problem.routine) {
    case Routine::Getrf:
    case Routine::Potrf:
      return variant == halving(variant.block) && std::min(problem.m, problem.n) > variant.block;
    case Routine::Geqrf:
      return variant == panels(variant.block) && problem.n > variant.block;
    case Routine::Unmqr:
      return variant == panels(variant.block);
    default:
      return variant == split && (problem.routine == Routine::Gbsv || problem.routine == Routine::Pbsv ||
                                  is_dense(problem.routine));
  }
}

}  // namespace

bool supports(const Backend& backend, const Problem& problem, const Variant& variant) {
  const bool has_no_sums = is_empty(problem) || (problem.k == 0 && !is_copy(problem.routine));
  if (is_blas(problem.routine) && has_no_sums) return variant == general;
  return is_composed(variant) ? can_compose(problem, variant) : backend.supports(problem, variant);
}

const Variant& look_up(const Backend& backend, const Problem& problem) {
  const Variant* found = tuned_variant(&Tuning::from_file, backend, problem);
  return found != nullptr ? *found : look_up_built_in(backend, problem);
}

const Variant& look_up_built_in(const Backend& backend, const Problem& problem) {
  const Variant* found = tuned_variant(&Tuning::built_in, backend, problem);
  if (found == nullptr) {
    found = first_that_applies(rules_for(backend.family(), problem.routine), backend, problem,
                               like_count(backend, problem));
  }
  if (found == nullptr)
    throw Error(Error::Kind::Unavailable, "the tuning table has no kernel for this problem");
  return *found;
}

std::optional<Variant> look_up_tiles(const Backend& backend, const Problem& problem) {
  if (backend.tuned == nullptr) return std::nullopt;
  for (const TunedRules* rules : {&backend.tuned->from_file, &backend.tuned->built_in}) {
    for (const Rule& rule : rules->for_tiles()) {
      if (matches(rule, problem, problem.count, 0)) return rule.variant;
    }
  }
  return std::nullopt;
}

}  // namespace basalt::tuning
