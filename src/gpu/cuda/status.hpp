#pragma once

#include <basalt/error.hpp>

#include <cuda_runtime_api.h>

#include <string>

namespace basalt {

/// `action` completes "CUDA could not ...".
inline void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw Error(status == cudaErrorMemoryAllocation ? Error::Kind::OutOfMemory : Error::Kind::DeviceFailure,
              std::string("CUDA could not ") + action + ": " + cudaGetErrorString(status));
}

}  // namespace basalt
