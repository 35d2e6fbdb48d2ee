#pragma once

#include "gpu/cuda/status.hpp"

namespace basalt {

/// Makes a device current, and on leaving the caller's again.
class OnDevice {
 public:
  explicit OnDevice(int device) : device_(device) {
    check_cuda(cudaGetDevice(&callers_), "find the current device");
    if (callers_ != device_) check_cuda(cudaSetDevice(device_), "select a device");
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() {
    if (callers_ != device_) cudaSetDevice(callers_);
  }

 private:
  int device_;
  int callers_ = 0;
};

inline int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, which, device), "query the device");
  return value;
}

}  // namespace basalt
