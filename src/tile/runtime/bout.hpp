#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>

#include "tile/runtime/storage.hpp"

namespace basalt::tile {

/// The tasks that one wait is for, and the wrapped arrays that they hold.
class Bout {
 public:
  /// Blocks while too many tasks are pending, which bounds their memory.
  void await_room();
  /// Returns the task's number.
  Index admit();
  /// `thrown` may be null.
  void retire(Index number, const std::exception_ptr& thrown);
  void await_tasks();
  [[nodiscard]] bool has_tasks();
  /// What the earliest task threw, which is then forgotten.
  std::exception_ptr take_failure();

  struct Held {
    std::shared_ptr<Storage> storage;
    bool is_written;
  };

  /// Under the engine's lock.
  std::vector<Held>& arrays() { return arrays_; }

 private:
  std::mutex mutex_;
  std::condition_variable has_drained_;
  Index admitted_ = 0;
  Index pending_ = 0;
  std::exception_ptr failure_;
  Index failed_number_ = 0;
  std::vector<Held> arrays_;
};

}  // namespace basalt::tile
