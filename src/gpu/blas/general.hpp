#pragma once

#include "core/calls.hpp"
#include "gpu/grid.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// A block a tile of C, in place in global memory. Takes any call.
void run_blas_general(const Stream& stream, const BlasCall& call);

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
