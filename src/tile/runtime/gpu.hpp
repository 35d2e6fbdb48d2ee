// All that the runtime asks of CUDA itself. A build without it has no GPUs, and calls only the first two.
#pragma once

#include <functional>
#include <memory>
#include <optional>

namespace basalt::tile::gpu {

int count();
/// The GPU whose memory `address` is in.
std::optional<int> holder_of(const void* address);

/// Double-precision operations a second, roughly.
double speed_of(int device);
std::size_t memory_of(int device);

/// Makes a stream wait for a point in another.
using Fence = std::function<void(void* stream)>;
/// After all that `stream` holds now. Empty if that is done already.
Fence fence_after(void* stream, int device);
/// Blocks until all that `stream` holds now is done.
void finish(void* stream, int device);

/// Makes the device that is current now current again when the result ends.
std::shared_ptr<void> keep_current_device();

/// On the current device. Its kernels go ahead of other streams'.
std::shared_ptr<void> make_urgent_stream();

}  // namespace basalt::tile::gpu
