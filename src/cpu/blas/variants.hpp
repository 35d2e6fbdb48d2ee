// The BLAS variants by name: which problems each can run, and how to run it.
#pragma once

#include <basalt/variants.hpp>

#include <span>

#include "cpu/blas/jobs.hpp"

namespace basalt::cpu {

/// All but "general", which the band routines list too.
std::span<const Variant> blas_variants();
bool supports_blas(const Problem& problem, const Variant& variant);
void run_blas(const BlasPlanners& planners, const BlasCall& call, const Variant& chosen, int threads);

}  // namespace basalt::cpu
