// What the peers from cuSOLVER share.
#pragma once

#include <cusolverDn.h>

#include "cublas.hpp"

#define BASALT_CUSOLVER_AS(real, complex) \
  for_precision<T>(cusolverDnS##real, cusolverDnD##real, cusolverDnC##complex, cusolverDnZ##complex)
#define BASALT_CUSOLVER(routine) BASALT_CUSOLVER_AS(routine, routine)

namespace basalt::bench {

inline void check_solver(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  throw Error(Error::Kind::DeviceFailure, "cuSOLVER: status " + std::to_string(status));
}

/// Lives as long as cuBLAS's handle does.
inline cusolverDnHandle_t solver_handle() {
  static cusolverDnContext* const created = [] {
    cusolverDnHandle_t made = nullptr;
    check_solver(cusolverDnCreate(&made));
    return made;
  }();
  return created;
}

}  // namespace basalt::bench
