#pragma once

#include <span>

#include "cpu/dense/jobs.hpp"

namespace basalt::cpu {

/// Besides "general", which the band routines list.
std::span<const Variant> dense_variants();
bool supports_dense(const Problem& problem, const Variant& variant);
void run_dense(const DensePlanners& planners, const DenseCall& call, const Variant& variant, int threads);
void run_step(const DensePlanners& planners, Step step, const DenseCall& call, int threads);

}  // namespace basalt::cpu
