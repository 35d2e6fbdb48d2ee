#pragma once

#include <span>

#include "core/dense_call.hpp"

namespace basalt::cpu {

/// Besides "general", which the band routines list.
std::span<const Variant> dense_variants();
bool supports_dense(const Problem& problem, const Variant& variant);
void run_dense(const DenseCall& call, const Variant& variant, int threads);
void run_step(Step step, const DenseCall& call, int threads);

}  // namespace basalt::cpu
