#pragma once

#include <basalt/ompBLAS.hpp>
#include <basalt/queue.hpp>

#include <memory>
#include <utility>

namespace basalt::ompblas {

/// One host thread's way to one device. Threads share nothing, so their calls run side by side.
class Lane {
 public:
  /// The queue's calls must return when done.
  explicit Lane(Queue queue) : queue_(std::move(queue)) {}
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  virtual ~Lane() = default;

  /// Runs `routine(queue)` to its end.
  template <class Routine>
  void run(const Routine& routine) {
    begin();
    routine(queue_);
  }

 private:
  virtual void begin() {}

  Queue queue_;
};

/// This thread's lane for a call whose output, or array of pointers to outputs, is at `output`.
Lane& lane_for(const Caller& caller, const void* output);

/// A lane to the GPU that holds `memory`. Null if none does, or this build has no CUDA kernels for it.
std::unique_ptr<Lane> cuda_lane_to(const Caller& caller, const void* memory);

}  // namespace basalt::ompblas
