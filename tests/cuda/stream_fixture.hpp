#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <future>
#include <memory>
#include <type_traits>

#include "support/fixture.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {

inline void succeed(cudaError_t status) {
  require(status == cudaSuccess, "CUDA: {}", cudaGetErrorString(status));
}

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

/// Holds up a stream for as long as it lives. The time-out turns a call that waits into a failure.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) : stream_(stream) {
    const auto wait = [](void* opened) {
      static_cast<std::future<void>*>(opened)->wait_for(std::chrono::seconds(2));
    };
    succeed(cudaLaunchHostFunc(stream, wait, &opened_));
  }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() {
    open_.set_value();
    cudaStreamSynchronize(stream_);
  }

 private:
  cudaStream_t stream_;
  std::promise<void> open_;
  std::future<void> opened_ = open_.get_future();
};

/// A fixture whose queue has a non-blocking stream of its own.
template <class Fixture>
class OnOwnStream : public Fixture {
 protected:
  void SetUp() override {
    Fixture::SetUp();
    if (this->IsSkipped()) return;
    cudaStream_t stream = nullptr;
    succeed(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream);
    this->use_queue(Queue::cuda(stream));
  }
  /// The queue must go before its stream.
  void TearDown() override { this->use_queue(Queue(nullptr)); }

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  Owned<cudaGraphExec_t> capture(const std::function<void()>& enqueue) const {
    succeed(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
    EXPECT_NO_THROW(enqueue());
    cudaGraph_t graph = nullptr;
    succeed(cudaStreamEndCapture(stream(), &graph));
    const Owned<cudaGraph_t> owner(graph, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    succeed(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    return {executable, cudaGraphExecDestroy};
  }

 private:
  Owned<cudaStream_t> stream_{nullptr, cudaStreamDestroy};
};

}  // namespace basalt::test
