// What the peers from cuBLAS share.
#pragma once

#include <basalt/buffer.hpp>
#include <basalt/error.hpp>

#include <cublas_v2.h>

#include <memory>
#include <string>
#include <vector>

#include "precision.hpp"

#define BASALT_CUBLAS_AS(real, complex) \
  for_precision<T>(cublasS##real, cublasD##real, cublasC##complex, cublasZ##complex)
#define BASALT_CUBLAS(routine) BASALT_CUBLAS_AS(routine, routine)

namespace basalt::bench {

template <Scalar T>
using Native = decltype(for_precision<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));

inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw Error(Error::Kind::DeviceFailure, std::string("cuBLAS: ") + cublasGetStatusString(status));
}

/// Lives as long as the process: CUDA may be gone by the time that static objects are destroyed.
inline cublasHandle_t handle() {
  static cublasContext* const created = [] {
    cublasHandle_t made = nullptr;
    check(cublasCreate(&made));
    return made;
  }();
  return created;
}

inline cublasOperation_t to_cublas(Op op) {
  return op == Op::NoTrans ? CUBLAS_OP_N : op == Op::Trans ? CUBLAS_OP_T : CUBLAS_OP_C;
}

inline cublasFillMode_t to_cublas(Uplo uplo) {
  return uplo == Uplo::Lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

/// An array on the device, of pointers to members that lie back to back.
template <class Element>
std::shared_ptr<Buffer<Element*>> addresses_of(Element* first, Index member_size, Index count) {
  std::vector<Element*> addresses(count);
  for (Index i = 0; i < count; ++i) addresses[i] = first + i * member_size;
  return std::make_shared<Buffer<Element*>>(Queue::cuda(), addresses);
}

}  // namespace basalt::bench
