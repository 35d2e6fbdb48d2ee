// What BLAS cases are checked against, and timed against.
#pragma once

#include <basalt/types.hpp>

#include <functional>

#include "blas_case.hpp"

namespace basalt::bench {

/// One member on the host: through CBLAS, or by plain loops for the transposes that it lacks.
template <Scalar T>
void run_cblas(const BlasCase& blas, const T* a, const T* b, T* c);

/// A call that enqueues the whole batch on CUDA's default stream. Empty if cuBLAS needs a call a member.
std::function<void()> cublas_call(const BlasCase& blas, const void* a, const void* b, void* c);

}  // namespace basalt::bench
