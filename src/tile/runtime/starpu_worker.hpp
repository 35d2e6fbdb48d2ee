#pragma once

#include <basalt/tile/block.hpp>

#include <functional>
#include <optional>

#include "tile/runtime/scratch.hpp"

namespace basalt::tile {

/// A GPU with several workers keeps its first for critical tasks, so that they never queue behind others.
enum class Lane : char { Any, Critical, Bulk };

/// One of StarPU's workers. Only its own thread runs tasks on it.
class StarpuWorker final : public Worker {
 public:
  explicit StarpuWorker(int number);

  [[nodiscard]] int number() const override { return number_; }
  [[nodiscard]] DeviceKind kind() const override { return kind_; }
  [[nodiscard]] const Queue& queue() const override { return *queue_; }
  [[nodiscard]] void* stream() const override { return stream_; }

  /// False for the kinds of worker that Basalt has no bodies for.
  [[nodiscard]] bool is_usable() const { return is_usable_; }
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] Lane lane() const { return lane_; }

  /// Has StarPU see the end of what `body` enqueues as the end of the task, even if it throws.
  void run(const std::function<void()>& body);
  /// While no task of its own is in flight.
  void tidy_scratch();

 private:
  void* take(std::size_t bytes) override { return scratch_.take(*queue_, bytes); }
  void prepare();

  int number_;
  DeviceKind kind_;
  bool is_usable_;
  int device_;
  Lane lane_ = Lane::Any;
  std::shared_ptr<void> urgent_stream_;
  void* stream_ = nullptr;
  std::optional<Queue> queue_;
  Scratch scratch_;
};

}  // namespace basalt::tile
