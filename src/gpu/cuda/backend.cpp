#include "core/backend.hpp"

#include <cuda_runtime_api.h>

#include "core/misuse.hpp"
#include "core/undying.hpp"
#include "gpu/cuda/cublas.hpp"
#include "gpu/cuda/on_device.hpp"
#include "gpu/cuda/resident.hpp"
#include "gpu/cuda/waiting_queue.hpp"
#include "gpu/cuda_devices.hpp"
#include "gpu/kernels.hpp"
#include "tuning/store.hpp"

namespace basalt {
namespace {

Device describe(int device) {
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
bool has_kernels_for(int device) {
  return 10 * attribute(cudaDevAttrComputeCapabilityMajor, device) +
             attribute(cudaDevAttrComputeCapabilityMinor, device) >=
         BASALT_OLDEST_CUDA_ARCHITECTURE;
}

class CudaBackend : public Backend {
 public:
  CudaBackend(void* stream, int device)
      : stream_{stream, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
                attribute(cudaDevAttrMultiProcessorCount, device)},
        device_(device),
        reads_pageable_memory_(attribute(cudaDevAttrPageableMemoryAccess, device) != 0) {}

  [[nodiscard]] Device device() const override { return describe(device_); }
  [[nodiscard]] DeviceFamily family() const override { return DeviceFamily::Gpu; }

  void* allocate(std::size_t bytes) override {
    const OnDevice scope(device_);
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) return nullptr;
    check_cuda(status, "allocate");
    return memory;
  }

  void release(void* memory) noexcept override { cudaFree(memory); }

  void copy(const void* from, void* to, std::size_t bytes) override {
    const OnDevice scope(device_);
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, handle()), "copy");
  }

  void set_to_zero(void* memory, std::size_t bytes) override {
    const OnDevice scope(device_);
    check_cuda(cudaMemsetAsync(memory, 0, bytes, handle()), "clear memory");
  }

  void sync() override {
    const OnDevice scope(device_);
    check_cuda(cudaStreamSynchronize(handle()), "finish the queue's work");
  }

  [[nodiscard]] bool reaches(const void* address) const override {
    const OnDevice scope(device_);
    cudaPointerAttributes attributes{};
    check_cuda(cudaPointerGetAttributes(&attributes, address), "look up a pointer");
    if (attributes.type == cudaMemoryTypeUnregistered) return reads_pageable_memory_;
    return attributes.devicePointer == address;
  }

  [[nodiscard]] std::span<const Variant> variants() const override {
    return undying([] {
      std::vector list(std::from_range, gpu::variants());
      list.push_back(Cublas::variant);
      return list;
    });
  }

  [[nodiscard]] bool supports(const Problem& problem, const Variant& variant) const override {
    return variant == Cublas::variant ? Cublas::supports(problem) : gpu::supports(stream_, problem, variant);
  }

  void run(const BandCall& call, const Variant& variant) override {
    const OnDevice scope(device_);
    gpu::run(stream_, call, variant);
  }

  void run(const BlasCall& call, const Variant& variant) override {
    const OnDevice scope(device_);
    if (variant != Cublas::variant) {
      gpu::run(stream_, call, variant);
    } else if (!cublas_.run(call)) {
      gpu::run(stream_, call, gpu::large_product_variant(stream_, call.problem));
    }
  }

  void run(const DenseCall& call, const Variant& variant) override {
    const OnDevice scope(device_);
    gpu::run(stream_, exchange_, call, variant);
  }

  void run(Step step, const DenseCall& call) override {
    const OnDevice scope(device_);
    gpu::run(stream_, step, call);
  }

  void share_out(const Demand& demand, const ShareWork& work) override { workspace_.share_out(demand, work); }

 protected:
  [[nodiscard]] cudaStream_t handle() const { return static_cast<cudaStream_t>(stream_.handle); }

 private:
  Stream stream_;
  int device_;
  bool reads_pageable_memory_;
  Cublas cublas_{handle()};
  Workspace workspace_{*this};
  Workspace exchange_{*this};
};

using OwnStream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;

/// Its BLAS calls return when done.
class WaitingBackend final : public CudaBackend {
 public:
  WaitingBackend(OwnStream stream, int device)
      : CudaBackend(stream.get(), device),
        own_stream_(std::move(stream)),
        resident_(handle(), attribute(cudaDevAttrMultiProcessorCount, device)) {}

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

void require_kernels_for(int device) {
  if (has_kernels_for(device)) return;
  throw Error(Error::Kind::Unavailable,
              fmt::format("Queue::cuda: this build has no kernels for {}; add it to CMAKE_CUDA_ARCHITECTURES",
                          describe(device).architecture));
}

}  // namespace

std::vector<Device> cuda_devices() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return {};
  std::vector<Device> found;
  for (int device = 0; device < count; ++device) {
    if (has_kernels_for(device)) found.push_back(describe(device));
  }
  return found;
}

Queue Queue::cuda(void* stream, int device) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw Error(Error::Kind::Unavailable,
                fmt::format("Queue::cuda: no usable GPU: {}", cudaGetErrorString(status)));
  }
  if (device == current_device) check_cuda(cudaGetDevice(&device), "find the current device");
  if (device < 0 || device >= count)
    refuse("Queue::cuda", "device", device, fmt::format("be from 0 to {}", count - 1));
  require_kernels_for(device);
  return tuning::tuned_queue(std::make_shared<CudaBackend>(stream, device), DeviceKind::Cuda, device);
}

Queue waiting_cuda_queue(int device) {
  require_kernels_for(device);
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return tuning::tuned_queue(std::make_shared<WaitingBackend>(OwnStream(stream, cudaStreamDestroy), device),
                             DeviceKind::Cuda, device);
}

}  // namespace basalt
