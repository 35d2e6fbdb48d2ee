// Running and timing one call on many copies of a system.
#pragma once

#include <basalt/buffer.hpp>
#include <basalt/queue.hpp>

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

namespace basalt::cli {

/// Copies of one host array, back to back on a device.
template <class T>
class Replicas {
 public:
  Replicas(const Queue& queue, std::vector<T> original, Index count)
      : queue_(queue), original_(std::move(original)), buffer_(queue, std::ssize(original_) * count) {}

  [[nodiscard]] T* data() { return buffer_.data(); }

  /// Sets every copy to the original, which is uploaded once and then doubled on the device.
  void fill() {
    copy(queue_, original_.data(), data(), std::ssize(original_));
    for (Index filled = std::ssize(original_); filled < buffer_.size(); filled *= 2) {
      copy(queue_, data(), data() + filled, std::min(filled, buffer_.size() - filled));
    }
  }

  /// The first copy as it is now, in the original's memory.
  [[nodiscard]] std::vector<T> take_first() && {
    copy(queue_, data(), original_.data(), std::ssize(original_));
    queue_.sync();
    return std::move(original_);
  }

 private:
  Queue queue_;
  std::vector<T> original_;
  Buffer<T> buffer_;
};

/// The seconds that `call` takes after `prepare`. A first run starts threads, loads kernels and allocates
/// workspace, so a second one is timed, unless the CPU took so long that this is lost in the noise.
template <class Prepare, class Call>
double time_call(const Queue& queue, const Prepare& prepare, const Call& call) {
  const auto run = [&] {
    prepare();
    queue.sync();
    const auto start = std::chrono::steady_clock::now();
    call();
    queue.sync();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  constexpr double long_run = 1;
  const double first = run();
  return queue.device().kind == DeviceKind::Cpu && first > long_run ? first : run();
}

}  // namespace basalt::cli
