#include "gpu/backend.hpp"

#include <hip/hip_runtime_api.h>

#include "gpu/hip/status.hpp"
#include "gpu/hip_devices.hpp"
#include "tuning/store.hpp"

namespace basalt {
namespace {

int attribute(hipDeviceAttribute_t which, int device) {
  int value = 0;
  check_hip(hipDeviceGetAttribute(&value, which, device), "query the device");
  return value;
}

struct HipRuntime {
  using StreamHandle = hipStream_t;

  static constexpr auto success = hipSuccess;
  static constexpr auto out_of_memory = hipErrorOutOfMemory;
  static constexpr auto any_direction = hipMemcpyDefault;

  static constexpr auto check = check_hip;
  static constexpr auto error_text = hipGetErrorString;
  static constexpr auto count_devices = hipGetDeviceCount;
  static constexpr auto get_device = hipGetDevice;
  static constexpr auto set_device = hipSetDevice;
  static constexpr hipError_t (*allocate)(void**, std::size_t) = hipMalloc;
  static constexpr auto release = hipFree;
  static constexpr auto copy = hipMemcpyAsync;
  static constexpr auto fill = hipMemsetAsync;
  static constexpr auto sync = hipStreamSynchronize;

  static constexpr std::string_view factory = "Queue::hip";
  static constexpr std::string_view architectures_option = "CMAKE_HIP_ARCHITECTURES";

  static Device describe(int device) {
    hipDeviceProp_t properties{};
    check_hip(hipGetDeviceProperties(&properties, device), "query the device");
    // Features follow the name, as in "gfx90a:sramecc+:xnack-".
    const std::string target = properties.gcnArchName;
    return {.kind = DeviceKind::Hip,
            .index = device,
            .name = properties.name,
            .architecture = target.substr(0, target.find(':')),
            .processors = properties.multiProcessorCount,
            .memory_bytes = properties.totalGlobalMem};
  }

  static bool has_kernels_for(int device) {
    return std::string_view("," BASALT_HIP_ARCHITECTURES ",")
        .contains("," + describe(device).architecture + ",");
  }

  static Stream stream_on(void* handle, int device) {
    return {handle, attribute(hipDeviceAttributeMaxSharedMemoryPerBlock, device),
            attribute(hipDeviceAttributeMultiprocessorCount, device)};
  }

  static bool reads_pageable_memory(int device) {
    return attribute(hipDeviceAttributePageableMemoryAccess, device) != 0;
  }

  static bool reaches(const void* address, bool reads_pageable_memory) {
    hipPointerAttribute_t attributes{};
    // Memory that HIP does not know is an error up to ROCm 5, and has no device pointer after it.
    const hipError_t status = hipPointerGetAttributes(&attributes, address);
    if (status == hipErrorInvalidValue) {
      std::ignore = hipGetLastError();
      return reads_pageable_memory;
    }
    check_hip(status, "look up a pointer");
    return attributes.devicePointer == nullptr ? reads_pageable_memory : attributes.devicePointer == address;
  }
};

}  // namespace

std::vector<Device> hip_devices() { return usable_gpus<HipRuntime>(); }

Queue Queue::hip(void* stream, int device) {
  device = usable_gpu<HipRuntime>(device);
  return tuning::tuned_queue(std::make_shared<GpuBackend<HipRuntime>>(stream, device), DeviceKind::Hip,
                             device);
}

}  // namespace basalt
