#include <basalt/buffer.hpp>
#include <basalt/error.hpp>

#include <cuda_runtime_api.h>

#include <string>
#include <type_traits>
#include <vector>

#include "cuda_kernels.hpp"
#include "rig.hpp"

namespace basalt::bench {
namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw Error(Error::Kind::DeviceFailure, std::string("CUDA: ") + cudaGetErrorString(status));
}

using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, decltype(&cudaEventDestroy)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

Index l2_bytes(const Queue& queue) {
  int bytes = 0;
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize, queue.device().index));
  return bytes;
}

Index member_words(const Replicas& replicas) { return replicas.member_bytes / Index{sizeof(Word)}; }

/// Works on the default stream.
class CudaRig final : public Rig {
 public:
  CudaRig() : Rig(Queue::cuda(), {.pool_bytes = Index{4} << 20, .least_microseconds = 0}) {}

  void replicate(const Replicas& replicas, Index first) override {
    const Index words = member_words(replicas);
    enqueue_repeat(reinterpret_cast<Word*>(replicas.batch), replicas.count * words,
                   reinterpret_cast<const Word*>(replicas.pool), replicas.pool_size * words, first * words);
    check(cudaGetLastError());
  }

  bool replicas_agree(const Replicas& replicas) override {
    const Index words = member_words(replicas);
    check(cudaMemsetAsync(differs_.data(), 0, sizeof(int)));
    enqueue_compare(reinterpret_cast<const Word*>(replicas.batch), replicas.count * words,
                    replicas.pool_size * words, differs_.data());
    check(cudaGetLastError());
    return differs_.to_host().front() == 0;
  }

  double microseconds(const std::function<void()>& call) override {
    check(cudaMemsetAsync(l2_flush_.data(), 0, static_cast<std::size_t>(l2_flush_.size())));
    check(cudaEventRecord(start_.get()));
    call();
    check(cudaEventRecord(stop_.get()));
    check(cudaEventSynchronize(stop_.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return 1000.0 * milliseconds;
  }

 private:
  Buffer<std::byte> l2_flush_{queue(), 4 * l2_bytes(queue())};
  Buffer<int> differs_{queue(), 1};
  Event start_ = make_event();
  Event stop_ = make_event();
};

}  // namespace

std::shared_ptr<void> pin(void* memory, std::size_t bytes) {
  // Small arrays may share a page, which can be pinned only once.
  if (bytes < std::size_t{1} << 20) return {};
  check(cudaHostRegister(memory, bytes, cudaHostRegisterDefault));
  return {memory, cudaHostUnregister};
}

std::unique_ptr<Rig> cuda_rig() { return std::make_unique<CudaRig>(); }

}  // namespace basalt::bench
