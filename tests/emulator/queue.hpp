#pragma once

#include <basalt/queue.hpp>

#include <cstdint>

namespace basalt::emulator {

/// A queue that runs the GPU kernels on the host, with warps of 32 or 64 lanes. Its memory is the host's.
template <int WarpSize>
Queue make_queue(std::uint32_t seed);

}  // namespace basalt::emulator
