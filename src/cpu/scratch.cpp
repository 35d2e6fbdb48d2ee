#include "cpu/scratch.hpp"

#include <memory>
#include <new>

namespace basalt::cpu {
namespace {

constexpr std::size_t most_bytes_kept = std::size_t{256} << 20;

struct Release {
  void operator()(std::byte* memory) const { operator delete(memory, std::align_val_t{Scratch::alignment}); }
};

struct Kept {
  std::unique_ptr<std::byte, Release> memory;
  std::size_t bytes = 0;

  Kept() = default;
  Kept(const Kept&) = delete;
  Kept& operator=(const Kept&) = delete;
  // A caller's static destructor may still make a call, and must then find nothing kept.
  ~Kept() { release(); }

  void release() {
    memory.reset();
    bytes = 0;
  }
};

Kept& kept_by_this_thread() {
  thread_local Kept kept;
  return kept;
}

}  // namespace

Scratch::Scratch(std::size_t bytes) {
  if (bytes == 0) return;
  Kept& kept = kept_by_this_thread();
  if (kept.bytes < bytes) {
    kept.release();
    kept.memory.reset(
        static_cast<std::byte*>(operator new(bytes, std::align_val_t{alignment}, std::nothrow)));
    if (kept.memory) kept.bytes = bytes;
  }
  data_ = kept.memory.get();
}

Scratch::~Scratch() {
  if (data_ != nullptr && kept_by_this_thread().bytes > most_bytes_kept) kept_by_this_thread().release();
}

}  // namespace basalt::cpu
