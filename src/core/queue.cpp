#include <basalt/buffer.hpp>
#include <basalt/queue.hpp>

#include <cstddef>
#include <limits>

#include "core/backend.hpp"
#include "core/misuse.hpp"

namespace basalt {

Device Queue::device() const { return backend_->device(); }

int Queue::processors() const { return backend_->processors(); }

void Queue::sync() const { backend_->sync(); }

namespace detail {
namespace {

std::size_t array_bytes(std::string_view routine, std::string_view argument, Index count,
                        std::size_t element_bytes) {
  const Index most = std::numeric_limits<Index>::max() / static_cast<Index>(element_bytes);
  if (count < 0 || count > most) refuse(routine, argument, count, fmt::format("be from 0 to {}", most));
  return static_cast<std::size_t>(count) * element_bytes;
}

}  // namespace

void* allocate(const Queue& queue, Index count, std::size_t element_bytes) {
  const std::size_t bytes = array_bytes("Buffer", "size", count, element_bytes);
  if (bytes == 0) return nullptr;
  void* memory = queue.backend().allocate(bytes);
  if (memory == nullptr) {
    throw Error(Error::Kind::OutOfMemory,
                fmt::format("Buffer: {} has no room for {} bytes", queue.device().name, bytes));
  }
  return memory;
}

void release(const Queue& queue, void* memory) noexcept { queue.backend().release(memory); }

void copy(const Queue& queue, const void* from, void* to, Index count, std::size_t element_bytes) {
  const std::size_t bytes = array_bytes("copy", "count", count, element_bytes);
  if (bytes == 0) return;
  if (from == nullptr) refuse("copy", "from", "null", "point to the elements");
  if (to == nullptr) refuse("copy", "to", "null", "point to the elements");
  queue.backend().copy(from, to, bytes);
}

}  // namespace detail
}  // namespace basalt
