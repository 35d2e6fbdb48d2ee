#pragma once

#include <basalt/export.h>
#include <basalt/queue.hpp>
#include <basalt/types.hpp>

#include <cstddef>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace basalt {

namespace detail {
BASALT_API void* allocate(const Queue& queue, Index count, std::size_t element_bytes);
BASALT_API void release(const Queue& queue, void* memory) noexcept;
BASALT_API void copy(const Queue& queue, const void* from, void* to, Index count, std::size_t element_bytes);
}  // namespace detail

/// Copies in queue order. Each side is host memory or memory of the queue's device; they do not overlap.
template <class T>
  requires std::is_trivially_copyable_v<T>
void copy(const Queue& queue, const T* from, T* to, Index count) {
  detail::copy(queue, static_cast<const void*>(from), static_cast<void*>(to), count, sizeof(T));
}

/// An array that lives on a queue's device.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Buffer {
 public:
  /// Uninitialised elements.
  Buffer(const Queue& queue, Index size)
      : data_(static_cast<T*>(detail::allocate(queue, size, sizeof(T))), Release{queue}), size_(size) {}

  /// A copy of host memory, complete on return.
  Buffer(const Queue& queue, std::span<const T> host) : Buffer(queue, std::ssize(host)) {
    copy(queue, host.data(), data(), size_);
    queue.sync();
  }

  [[nodiscard]] T* data() { return data_.get(); }
  [[nodiscard]] const T* data() const { return data_.get(); }
  [[nodiscard]] Index size() const { return data_ ? size_ : 0; }
  operator std::span<T>() { return {data(), static_cast<std::size_t>(size())}; }

  /// The elements, once the queue's earlier work is done.
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> host(static_cast<std::size_t>(size()));
    if (host.empty()) return host;
    const Queue& queue = data_.get_deleter().queue;
    copy(queue, data(), host.data(), size_);
    queue.sync();
    return host;
  }

 private:
  struct Release {
    Queue queue;
    void operator()(T* memory) const noexcept { detail::release(queue, static_cast<void*>(memory)); }
  };

  std::unique_ptr<T, Release> data_;
  Index size_;
};

template <class T>
Buffer(const Queue&, const std::vector<T>&) -> Buffer<T>;

}  // namespace basalt
