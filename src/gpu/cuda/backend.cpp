#include "gpu/backend.hpp"

#include <cuda_runtime_api.h>

#include "core/undying.hpp"
#include "gpu/cuda/cublas.hpp"
#include "gpu/cuda/on_device.hpp"
#include "gpu/cuda/resident.hpp"
#include "gpu/cuda/waiting_queue.hpp"
#include "gpu/cuda_devices.hpp"
#include "tuning/store.hpp"

namespace basalt {
namespace {

struct CudaRuntime : CudaApi {
  static constexpr std::string_view factory = "Queue::cuda";
  static constexpr std::string_view architectures_option = "CMAKE_CUDA_ARCHITECTURES";

  static Device describe(int device) {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, device), "query the device");
    return {.kind = DeviceKind::Cuda,
            .index = device,
            .name = properties.name,
            .architecture = fmt::format("sm_{}{}", properties.major, properties.minor),
            .processors = properties.multiProcessorCount,
            .memory_bytes = properties.totalGlobalMem};
  }

  /// Newer devices than the build knew run its PTX.
  static bool has_kernels_for(int device) {
    return 10 * attribute(cudaDevAttrComputeCapabilityMajor, device) +
               attribute(cudaDevAttrComputeCapabilityMinor, device) >=
           BASALT_OLDEST_CUDA_ARCHITECTURE;
  }

  static Stream stream_on(void* handle, int device) {
    return {handle, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
            attribute(cudaDevAttrMultiProcessorCount, device)};
  }

  static bool reads_pageable_memory(int device) {
    return attribute(cudaDevAttrPageableMemoryAccess, device) != 0;
  }

  static bool reaches(const void* address, bool reads_pageable_memory) {
    cudaPointerAttributes attributes{};
    check_cuda(cudaPointerGetAttributes(&attributes, address), "look up a pointer");
    if (attributes.type == cudaMemoryTypeUnregistered) return reads_pageable_memory;
    return attributes.devicePointer == address;
  }
};

/// Adds cuBLAS.
class CudaBackend : public GpuBackend<CudaRuntime> {
 public:
  using GpuBackend::GpuBackend;
  using GpuBackend::run;

  [[nodiscard]] std::span<const Variant> variants() const override {
    return undying([] {
      std::vector list(std::from_range, gpu::variants());
      list.push_back(Cublas::variant);
      return list;
    });
  }

  [[nodiscard]] bool supports(const Problem& problem, const Variant& variant) const override {
    return variant == Cublas::variant ? Cublas::supports(problem) : GpuBackend::supports(problem, variant);
  }

  void run(const BlasCall& call, const Variant& variant) override {
    const auto scope = on_device();
    if (variant != Cublas::variant) {
      gpu::run(stream(), call, variant);
    } else if (!cublas_.run(call)) {
      gpu::run(stream(), call, gpu::large_product_variant(stream(), call.problem));
    }
  }

 private:
  Cublas cublas_{handle()};
};

using OwnStream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;

/// Its BLAS calls return when done.
class WaitingBackend final : public CudaBackend {
 public:
  WaitingBackend(OwnStream stream, int device)
      : CudaBackend(stream.get(), device), own_stream_(std::move(stream)), resident_(handle(), device) {}

  using CudaBackend::run;

  void run(const BlasCall& call, const Variant& variant) override {
    if (resident_.run(call, variant)) return;
    resident_.dismiss();
    CudaBackend::run(call, variant);
    // LLVM's runtime sets the GPU to put waiting threads to sleep, which takes longer than most calls.
    while (!has_finished(handle())) {
    }
  }

 private:
  OwnStream own_stream_;
  ResidentKernel resident_;
};

}  // namespace

std::vector<Device> cuda_devices() { return usable_gpus<CudaRuntime>(); }

Queue Queue::cuda(void* stream, int device) {
  device = usable_gpu<CudaRuntime>(device);
  return tuning::tuned_queue(std::make_shared<CudaBackend>(stream, device), DeviceKind::Cuda, device);
}

Queue waiting_cuda_queue(int device) {
  device = usable_gpu<CudaRuntime>(device);
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return tuning::tuned_queue(std::make_shared<WaitingBackend>(OwnStream(stream, cudaStreamDestroy), device),
                             DeviceKind::Cuda, device);
}

}  // namespace basalt
