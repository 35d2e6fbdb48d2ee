#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

namespace basalt {

/// The calling thread's one `T`. A plain thread_local dies before the caller's static objects, whose
/// destructors may still call Basalt. They get a new `T` here, which is never destroyed.
template <class T>
T& per_thread() {
  alignas(T) thread_local std::byte storage[sizeof(T)];
  thread_local T* object = nullptr;
  struct DestroyAtThreadExit {
    ~DestroyAtThreadExit() { std::destroy_at(std::exchange(object, nullptr)); }
  };
  if (object == nullptr) {
    object = new (storage) T();
    thread_local const DestroyAtThreadExit destroyer;
  }
  return *object;
}

}  // namespace basalt
