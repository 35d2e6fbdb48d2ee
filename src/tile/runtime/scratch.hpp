#pragma once

#include <basalt/buffer.hpp>

#include <optional>
#include <vector>

namespace basalt::tile {

/// Memory that a worker's tasks use in turn. Freeing stalls a whole GPU, so only `tidy` frees.
class Scratch {
 public:
  void begin_task() { taken_ = used_ = 0; }
  void* take(const Queue& queue, std::size_t bytes);
  /// While no task is in flight: leaves one block that would have served any task, or none if that is larger
  /// than `most_kept`.
  void tidy(Index most_kept);

 private:
  std::optional<Queue> queue_;
  /// The last is in use up to `used_`.
  std::vector<Buffer<std::byte>> blocks_;
  Index used_ = 0;
  /// By this task, from all blocks.
  Index taken_ = 0;
  Index most_taken_ = 0;
};

}  // namespace basalt::tile
