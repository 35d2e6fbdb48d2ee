// What timing needs from a device, beyond Basalt's own interface.
#pragma once

#include <basalt/queue.hpp>
#include <basalt/types.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

namespace basalt::bench {

/// A packed batch that repeats a pool of distinct members. Both lie on the device.
struct Replicas {
  std::byte* batch = nullptr;
  const std::byte* pool = nullptr;
  /// A multiple of 4.
  Index member_bytes = 0;
  Index count = 0;
  Index pool_size = 0;
};

class Rig {
 public:
  struct Method {
    /// A pool has about as many members as fit in these bytes.
    Index pool_bytes = 0;
    /// Calls are repeated until they add up to this, for each run that was asked for.
    double least_microseconds = 0;
  };

  Rig(Queue queue, Method method) : queue_(std::move(queue)), method_(method) {}
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  virtual ~Rig() = default;

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] const Method& method() const { return method_; }
  /// Trades some accuracy for time.
  void shorten(const Method& most) {
    method_ = {std::min(method_.pool_bytes, most.pool_bytes),
               std::min(method_.least_microseconds, most.least_microseconds)};
  }

  /// Sets member i of the batch to member (first + i) mod pool_size of the pool, in queue order.
  virtual void replicate(const Replicas& replicas, Index first) = 0;
  /// Whether members that are pool_size apart have the same bits.
  virtual bool replicas_agree(const Replicas& replicas) = 0;
  /// The time of one call.
  virtual double microseconds(const std::function<void()>& call) = 0;

 private:
  Queue queue_;
  Method method_;
};

std::unique_ptr<Rig> cpu_rig(int threads);
std::unique_ptr<Rig> cuda_rig();
std::unique_ptr<Rig> portable_rig(Queue queue);
/// The one of these that suits the device. `threads` is for the CPU.
std::unique_ptr<Rig> make_rig(DeviceKind device, int threads);

/// Keeps host memory pinned for CUDA while the result lives.
std::shared_ptr<void> pin(void* memory, std::size_t bytes);

inline double wall_microseconds(const std::function<void()>& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace basalt::bench
