#include "emulator/fiber.hpp"

#include <sanitizer/common_interface_defs.h>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <memory>
#include <utility>

// Weak, and so null in a program that has no AddressSanitizer.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber

namespace basalt::emulator {
namespace {

namespace context = boost::context;

constexpr std::size_t stack_bytes = std::size_t{512} * 1024;

void start_switch(void** saved, const void* bottom, std::size_t bytes) {
  if (&__sanitizer_start_switch_fiber != nullptr) __sanitizer_start_switch_fiber(saved, bottom, bytes);
}

void finish_switch(void* saved, const void** old_bottom, std::size_t* old_bytes) {
  if (&__sanitizer_finish_switch_fiber != nullptr) {
    __sanitizer_finish_switch_fiber(saved, old_bottom, old_bytes);
  }
}

}  // namespace

Fiber::Fiber(void (*task)() noexcept) {
  context::protected_fixedsize_stack allocator(stack_bytes);
  const context::stack_context stack = allocator.allocate();
  own_stack_ = {static_cast<std::byte*>(stack.sp) - stack.size, stack.size};
  // Stacks that all began at the same place in a page would fight over a few cache sets.
  const std::size_t stagger = reinterpret_cast<std::uintptr_t>(stack.sp) / stack_bytes % 16 * 256;
  const context::preallocated place(static_cast<std::byte*>(stack.sp) - stagger, stack.size - stagger, stack);

  other_ = context::fiber(std::allocator_arg, place, allocator, [this, task](context::fiber&& caller) {
    finish_switch(nullptr, &caller_stack_.bottom, &caller_stack_.bytes);
    other_ = std::move(caller);
    while (!is_ending_) {
      task();
      suspend();
    }
    start_switch(nullptr, caller_stack_.bottom, caller_stack_.bytes);
    return std::move(other_);
  });
}

Fiber::~Fiber() {
  is_ending_ = true;
  resume();
}

void Fiber::resume() {
  void* saved = nullptr;
  start_switch(&saved, own_stack_.bottom, own_stack_.bytes);
  other_ = std::move(other_).resume();
  finish_switch(saved, nullptr, nullptr);
}

void Fiber::suspend() {
  void* saved = nullptr;
  start_switch(&saved, caller_stack_.bottom, caller_stack_.bytes);
  other_ = std::move(other_).resume();
  finish_switch(saved, &caller_stack_.bottom, &caller_stack_.bytes);
}

}  // namespace basalt::emulator
