#pragma once

#include <boost/context/fiber.hpp>

#include <cstddef>

namespace basalt::emulator {

/// A stack that runs one task after another. AddressSanitizer is told of every switch.
class Fiber {
 public:
  /// Each `resume` of an idle fiber calls `task` anew.
  explicit Fiber(void (*task)() noexcept);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  /// The fiber must be idle.
  ~Fiber();

  /// Runs the task until it suspends or returns.
  void resume();
  /// Called by the task.
  void suspend();

 private:
  struct Stack {
    const void* bottom = nullptr;
    std::size_t bytes = 0;
  };

  /// The fiber on the other side of the last switch.
  boost::context::fiber other_;
  Stack own_stack_;
  Stack caller_stack_;
  bool is_ending_ = false;
};

}  // namespace basalt::emulator
