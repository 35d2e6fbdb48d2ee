#pragma once

#include <basalt/error.hpp>

#include <hip/hip_runtime_api.h>

#include <string>

namespace basalt {

/// `action` completes "HIP could not ...".
inline void check_hip(hipError_t status, const char* action) {
  if (status == hipSuccess) return;
  throw Error(status == hipErrorOutOfMemory ? Error::Kind::OutOfMemory : Error::Kind::DeviceFailure,
              std::string("HIP could not ") + action + ": " + hipGetErrorString(status));
}

}  // namespace basalt
