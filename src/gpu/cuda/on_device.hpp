#pragma once

#include "gpu/cuda/status.hpp"
#include "gpu/device_scope.hpp"

namespace basalt {

/// The parts of the runtime that HIP has too, under names that the two share.
struct CudaApi {
  using StreamHandle = cudaStream_t;

  static constexpr auto success = cudaSuccess;
  static constexpr auto out_of_memory = cudaErrorMemoryAllocation;
  static constexpr auto any_direction = cudaMemcpyDefault;

  static constexpr auto check = check_cuda;
  static constexpr auto error_text = cudaGetErrorString;
  static constexpr auto count_devices = cudaGetDeviceCount;
  static constexpr auto get_device = cudaGetDevice;
  static constexpr auto set_device = cudaSetDevice;
  static constexpr cudaError_t (*allocate)(void**, std::size_t) = cudaMalloc;
  static constexpr auto release = cudaFree;
  static constexpr auto copy = cudaMemcpyAsync;
  static constexpr auto fill = cudaMemsetAsync;
  static constexpr auto sync = cudaStreamSynchronize;
};

using OnDevice = DeviceScope<CudaApi>;

inline int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, which, device), "query the device");
  return value;
}

}  // namespace basalt
