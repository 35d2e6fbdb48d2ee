#pragma once

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>

#include "tile/runtime/cluster.hpp"
#include "tile/runtime/storage.hpp"

namespace basalt::tile {

struct Ticket {
  Index number = 0;
  /// Of the thread that submitted the task.
  Index thread = 0;
};

/// The tasks that one wait is for, and the wrapped arrays that they hold.
class Bout {
 public:
  /// Blocks while too many tasks are pending, which bounds their memory.
  void await_room(Index most_pending);
  /// One for each submission, whichever rank runs it.
  Ticket issue();
  /// A task or a transfer.
  void admit();
  /// `thrown` may be null.
  void retire(Ticket ticket, const std::exception_ptr& thrown);
  void await_tasks();
  [[nodiscard]] bool has_tasks();
  /// What this thread's earliest task threw, or else any thread's. So a failure reaches both the next wait
  /// and the thread that it concerns.
  Thrown take_failure();
  void forget_failures();

  struct Held {
    std::shared_ptr<Storage> storage;
    bool is_written;
  };

  /// Under the engine's lock.
  std::vector<Held>& arrays() { return arrays_; }

 private:
  std::mutex mutex_;
  std::condition_variable has_drained_;
  Index issued_ = 0;
  Index pending_ = 0;
  Index room_again_ = 0;
  /// By thread, and under `anyone`.
  std::map<Index, Thrown> earliest_failures_;
  std::vector<Held> arrays_;
};

}  // namespace basalt::tile
