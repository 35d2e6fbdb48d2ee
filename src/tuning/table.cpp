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
         rule.nrhs.contains(problem.nrhs) && lists(rule.precisions, problem.precision) &&
         lists(rule.ops, problem.op);
}

}  // namespace

bool supports(const Backend& backend, const Problem& problem, const Variant& variant) {
  return variant == split ? problem.routine == Routine::Gbsv : backend.supports(problem, variant);
}

const Variant& look_up(const Backend& backend, const Problem& problem) {
  const DeviceFamily family = backend.family();
  for (const Rule& rule : family == DeviceFamily::Gpu ? gpu_rules() : cpu_rules(family)) {
    if (matches(rule, problem) && supports(backend, problem, rule.variant)) return rule.variant;
  }
  throw Error(Error::Kind::Unavailable, "the tuning table has no kernel for this problem");
}

}  // namespace basalt::tuning
