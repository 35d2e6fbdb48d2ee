#pragma once

#include "gpu/cuda/status.hpp"
#include "gpu/device_scope.hpp"

namespace basalt {

/// Lets this thread allocate while a graph is being captured.
class RelaxedCapture {
 public:
  RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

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
  static constexpr auto release = cudaFree;
  static constexpr auto copy = cudaMemcpyAsync;
  static constexpr auto fill = cudaMemsetAsync;
  static constexpr auto sync = cudaStreamSynchronize;

  static cudaError_t allocate(void** memory, std::size_t bytes) {
    const RelaxedCapture scope;
    return cudaMalloc(memory, bytes);
  }
};

using OnDevice = DeviceScope<CudaApi>;

inline int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, which, device), "query the device");
  return value;
}

}  // namespace basalt
