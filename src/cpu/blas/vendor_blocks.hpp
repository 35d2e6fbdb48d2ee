#pragma once

#include "core/calls.hpp"

namespace basalt::cpu {

/// gemm by the system's BLAS, on squares of C of at most `block` rows. Returns false, with nothing written,
/// if a leading dimension is beyond its integers.
[[nodiscard]] bool run_vendor_blocks(const BlasCall& call, int block, int threads);

}  // namespace basalt::cpu
