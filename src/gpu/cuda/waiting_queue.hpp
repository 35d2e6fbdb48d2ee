#pragma once

#include <basalt/queue.hpp>

namespace basalt {

/// For the ompBLAS library: a queue on a stream of its own, whose BLAS calls return when done. `device` must
/// be current.
BASALT_API Queue waiting_cuda_queue(int device);

}  // namespace basalt
