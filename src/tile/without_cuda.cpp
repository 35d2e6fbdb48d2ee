#include "tile/kernels/sweep.hpp"
#include "tile/runtime/gpu.hpp"

namespace basalt::tile {

int gpu::count() { return 0; }
std::optional<int> gpu::holder_of(const void* /*address*/) { return std::nullopt; }

// With no GPU there is no worker to call these.
double gpu::speed_of(int /*device*/) { std::unreachable(); }
std::size_t gpu::memory_of(int /*device*/) { std::unreachable(); }
void gpu::finish(void* /*stream*/, int /*device*/) { std::unreachable(); }
gpu::Fence gpu::fence_after(void* /*stream*/, int /*device*/) { std::unreachable(); }
std::shared_ptr<void> gpu::keep_current_device() { std::unreachable(); }
std::shared_ptr<void> gpu::make_urgent_stream() { std::unreachable(); }
void run_on_gpu(void* /*stream*/, Precision /*precision*/, const Sweep& /*sweep*/) { std::unreachable(); }

}  // namespace basalt::tile
