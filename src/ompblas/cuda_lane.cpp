#include <cuda_runtime_api.h>

#include <type_traits>

#include "gpu/cuda/status.hpp"
#include "ompblas/lane.hpp"

namespace basalt::ompblas {
namespace {

using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, decltype(&cudaStreamDestroy)>;

/// Like a target region, leaves the GPU current. Going back would open a context on one that is never used.
void select_gpu(int gpu) {
  int current = 0;
  check_cuda(cudaGetDevice(&current), "find the current device");
  if (current != gpu) check_cuda(cudaSetDevice(gpu), "select the default OpenMP device");
}

class CudaLane final : public Lane {
 public:
  CudaLane(Stream stream, int gpu)
      : Lane(Queue::cuda(stream.get(), gpu)), stream_(std::move(stream)), gpu_(gpu) {}

 private:
  void begin() override { select_gpu(gpu_); }

  // LLVM's runtime sets the GPU to put waiting threads to sleep, which takes longer than most calls.
  void finish() override {
    cudaError_t status = cudaErrorNotReady;
    while (status == cudaErrorNotReady) status = cudaStreamQuery(stream_.get());
    check_cuda(status, "finish an ompBLAS call");
  }

  Stream stream_;
  int gpu_;
};

}  // namespace

std::unique_ptr<Lane> cuda_lane_to(const void* memory) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, memory) != cudaSuccess ||
      attributes.type == cudaMemoryTypeUnregistered) {
    return nullptr;
  }
  select_gpu(attributes.device);
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreate(&stream), "create a stream");
  try {
    return std::make_unique<CudaLane>(Stream(stream, cudaStreamDestroy), attributes.device);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Unavailable) throw;
    return nullptr;
  }
}

}  // namespace basalt::ompblas
