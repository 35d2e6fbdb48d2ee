// The band variants by name: which problems each can run, and how to run it.
#pragma once

#include <basalt/variants.hpp>

#include <span>

#include "cpu/band/jobs.hpp"

namespace basalt::cpu {

std::span<const Variant> band_variants();
bool supports_band(const Problem& problem, const Variant& variant);
void run_band(const BandPlanners& planners, const BandCall& call, const Variant& variant, int threads);

}  // namespace basalt::cpu
