#include <cuda_runtime_api.h>

#include "gpu/cuda/status.hpp"
#include "gpu/cuda/waiting_queue.hpp"
#include "ompblas/lane.hpp"

namespace basalt::ompblas {
namespace {

/// Like a target region, leaves the GPU current. Going back would open a context on one that is never used.
void select_gpu(int gpu) {
  int current = 0;
  check_cuda(cudaGetDevice(&current), "find the current device");
  if (current != gpu) check_cuda(cudaSetDevice(gpu), "select the default OpenMP device");
}

class CudaLane final : public Lane {
 public:
  CudaLane(int gpu, bool follows_default_stream)
      : Lane(waiting_cuda_queue(gpu)), gpu_(gpu), follows_default_stream_(follows_default_stream) {}

 private:
  void begin() override {
    select_gpu(gpu_);
    if (follows_default_stream_ && cudaStreamQuery(cudaStreamLegacy) != cudaSuccess)
      check_cuda(cudaStreamSynchronize(cudaStreamLegacy), "finish the default stream's work");
  }

  int gpu_;
  bool follows_default_stream_;
};

}  // namespace

std::unique_ptr<Lane> cuda_lane_to(const Caller& caller, const void* memory) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, memory) != cudaSuccess ||
      attributes.type == cudaMemoryTypeUnregistered) {
    return nullptr;
  }
  select_gpu(attributes.device);
  try {
    // Calls are ordered as the caller's target regions are. GCC's run on the default stream, where an upload
    // may still be under way. LLVM's do not, and asking that stream takes two microseconds.
    return std::make_unique<CudaLane>(attributes.device, !caller.has_libomptarget);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Unavailable) throw;
    return nullptr;
  }
}

}  // namespace basalt::ompblas
