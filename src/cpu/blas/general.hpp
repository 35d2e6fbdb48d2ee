#pragma once

#include "core/calls.hpp"
#include "cpu/job.hpp"

namespace basalt::cpu {

/// Takes any problem and needs no scratch.
Job<BlasCall> plan_blas_general(const Problem& problem);

}  // namespace basalt::cpu
