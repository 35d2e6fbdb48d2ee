// The one place that calls cuBLAS. The library is opened when a problem first asks for it.
#pragma once

#include <cublas_v2.h>

#include <memory>
#include <mutex>

#include "core/calls.hpp"

namespace basalt {

/// One queue's handle and workspace, made by its first call.
class Cublas {
 public:
  static constexpr Variant variant{.kernel = "cublas"};

  explicit Cublas(cudaStream_t stream) : stream_(stream) {}

  /// False also if cuBLAS is not installed.
  static bool supports(const Problem& problem);

  /// The queue's device must be current. Returns false, with nothing done, for steps that cuBLAS cannot take.
  [[nodiscard]] bool run(const BlasCall& call);

 private:
  void create_handle();

  cudaStream_t stream_;
  std::mutex mutex_;
  std::unique_ptr<void, decltype(&cudaFree)> workspace_{nullptr, cudaFree};
  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> handle_{nullptr, nullptr};
};

}  // namespace basalt
