#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>

#include "core/calls.hpp"
#include "gpu/cuda/status.hpp"

namespace basalt {

/// Throws if the stream's work has failed.
inline bool has_finished(cudaStream_t stream) {
  const cudaError_t status = cudaStreamQuery(stream);
  if (status != cudaErrorNotReady) check_cuda(status, "finish the queue's work");
  return status == cudaSuccess;
}

/// Runs small copies, gemvs and gers to their end, for which a launch and a wait would take several times as
/// long as the work. Its kernel reports through host memory, and then stays for some microseconds to take
/// the next call from there. The stream's device must be current.
class ResidentKernel {
 public:
  ResidentKernel(cudaStream_t stream, int device);
  ResidentKernel(const ResidentKernel&) = delete;
  ResidentKernel& operator=(const ResidentKernel&) = delete;
  ~ResidentKernel();

  /// Returns false, with nothing done, if the call is not one for this kernel.
  [[nodiscard]] bool run(const BlasCall& call, const Variant& variant);
  /// Frees the stream for other work without delay.
  void dismiss();

  struct Order;
  struct Mailbox;
  struct Relay;

 private:
  [[nodiscard]] bool may_stay();
  void post(const Order& order);
  void launch(const Order& order);
  void await(const Order& order);

  cudaStream_t stream_;
  int blocks_;
  /// On some systems the host faults if it touches managed memory while any kernel runs.
  bool can_stay_;
  std::unique_ptr<Mailbox, decltype(&cudaFreeHost)> mailbox_{nullptr, cudaFreeHost};
  std::unique_ptr<Relay, decltype(&cudaFree)> relay_{nullptr, cudaFree};
  /// Of the latest order.
  std::uint32_t number_ = 0;
  /// Those that the present kernel has taken, or 0 if it was told to end.
  int orders_taken_ = 0;
};

}  // namespace basalt
