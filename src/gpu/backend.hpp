// The host's side of the CUDA and HIP back ends. `Runtime` has the members of CudaApi, and:
//
//   factory, architectures_option           for messages: what makes its queues, and what picks its GPUs
//   describe(device)                        a Device
//   has_kernels_for(device)
//   stream_on(handle, device)               a Stream with the device's limits
//   reads_pageable_memory(device)
//   reaches(address, reads_pageable_memory) for the current device
#pragma once

#include <tuple>
#include <vector>

#include "core/backend.hpp"
#include "core/misuse.hpp"
#include "gpu/device_scope.hpp"
#include "gpu/kernels.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class Runtime>
class GpuBackend : public Backend {
 public:
  GpuBackend(void* stream, int device)
      : stream_(Runtime::stream_on(stream, device)),
        device_(device),
        reads_pageable_memory_(Runtime::reads_pageable_memory(device)) {}

  [[nodiscard]] Device device() const override { return Runtime::describe(device_); }
  [[nodiscard]] int processors() const override { return stream_.processors; }
  [[nodiscard]] DeviceFamily family() const override { return DeviceFamily::Gpu; }

  void* allocate(std::size_t bytes) override {
    const auto scope = on_device();
    void* memory = nullptr;
    const auto status = Runtime::allocate(&memory, bytes);
    if (status == Runtime::out_of_memory) return nullptr;
    Runtime::check(status, "allocate");
    return memory;
  }

  void release(void* memory) noexcept override { std::ignore = Runtime::release(memory); }

  void copy(const void* from, void* to, std::size_t bytes) override {
    const auto scope = on_device();
    Runtime::check(Runtime::copy(to, from, bytes, Runtime::any_direction, handle()), "copy");
  }

  void set_to_zero(void* memory, std::size_t bytes) override {
    const auto scope = on_device();
    Runtime::check(Runtime::fill(memory, 0, bytes, handle()), "clear memory");
  }

  void sync() override {
    const auto scope = on_device();
    Runtime::check(Runtime::sync(handle()), "finish the queue's work");
  }

  [[nodiscard]] bool reaches(const void* address) const override {
    const auto scope = on_device();
    if (Runtime::reaches(address, reads_pageable_memory_)) return true;
    // A thread that has not used the device yet has no context, in which nothing is reached.
    Runtime::check(Runtime::set_device(device_), "select a device");
    return Runtime::reaches(address, reads_pageable_memory_);
  }

  [[nodiscard]] std::span<const Variant> variants() const override { return gpu::variants(); }

  [[nodiscard]] bool supports(const Problem& problem, const Variant& variant) const override {
    return gpu::supports(stream_, problem, variant);
  }

  void run(const BandCall& call, const Variant& variant) override {
    const auto scope = on_device();
    gpu::run(stream_, call, variant);
  }

  void run(const TridiagonalCall& call, const Variant& variant) override {
    const auto scope = on_device();
    gpu::run(stream_, exchange_, call, variant);
  }

  void run(const BlasCall& call, const Variant& variant) override {
    const auto scope = on_device();
    gpu::run(stream_, call, variant);
  }

  void run(const DenseCall& call, const Variant& variant) override {
    const auto scope = on_device();
    gpu::run(stream_, exchange_, call, variant);
  }

  void run(Step step, const DenseCall& call) override {
    const auto scope = on_device();
    gpu::run(stream_, step, call);
  }

  void run(const VariedCall& call) override {
    const auto scope = on_device();
    gpu::run(stream_, call);
  }

  void share_out(const Demand& demand, const ShareWork& work) override { workspace_.share_out(demand, work); }

 protected:
  [[nodiscard]] DeviceScope<Runtime> on_device() const { return DeviceScope<Runtime>(device_); }
  [[nodiscard]] const Stream& stream() const { return stream_; }
  [[nodiscard]] Runtime::StreamHandle handle() const {
    return static_cast<Runtime::StreamHandle>(stream_.handle);
  }

 private:
  Stream stream_;
  int device_;
  bool reads_pageable_memory_;
  Workspace workspace_{*this};
  Workspace exchange_{*this};
};

/// The GPUs that this build has kernels for. Empty without a driver.
template <class Runtime>
std::vector<Device> usable_gpus() {
  int count = 0;
  if (Runtime::count_devices(&count) != Runtime::success) return {};
  std::vector<Device> found;
  for (int device = 0; device < count; ++device) {
    if (Runtime::has_kernels_for(device)) found.push_back(Runtime::describe(device));
  }
  return found;
}

/// The number of the GPU that a caller means by `device`. Throws unless a queue can run there.
template <class Runtime>
int usable_gpu(int device) {
  int count = 0;
  if (const auto status = Runtime::count_devices(&count); status != Runtime::success) {
    throw Error(Error::Kind::Unavailable,
                fmt::format("{}: no usable GPU: {}", Runtime::factory, Runtime::error_text(status)));
  }
  if (device == Queue::current_device)
    Runtime::check(Runtime::get_device(&device), "find the current device");
  if (device < 0 || device >= count)
    refuse(Runtime::factory, "device", device, fmt::format("be from 0 to {}", count - 1));
  if (!Runtime::has_kernels_for(device)) {
    throw Error(Error::Kind::Unavailable,
                fmt::format("{}: this build has no kernels for {}; add it to {}", Runtime::factory,
                            Runtime::describe(device).architecture, Runtime::architectures_option));
  }
  return device;
}

}  // namespace BASALT_TARGET
}  // namespace basalt
