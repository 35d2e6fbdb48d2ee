#include "cpu/scratch.hpp"

#include <new>

namespace basalt::cpu {
namespace {

constexpr std::size_t most_bytes_kept = std::size_t{256} << 20;

/// Without a destructor, so that a call from a caller's static destructor still finds it valid.
struct Kept {
  std::byte* memory;
  std::size_t bytes;
};
thread_local Kept kept{};

void release_kept() {
  operator delete(kept.memory, std::align_val_t{Scratch::alignment});
  kept = {};
}

struct ReleaseAtThreadExit {
  ~ReleaseAtThreadExit() { release_kept(); }
};

}  // namespace

std::byte* Scratch::acquire(std::size_t bytes) {
  if (kept.bytes < bytes) {
    thread_local const ReleaseAtThreadExit releaser;
    release_kept();
    kept.memory = static_cast<std::byte*>(operator new(bytes, std::align_val_t{alignment}, std::nothrow));
    if (kept.memory != nullptr) kept.bytes = bytes;
  }
  return kept.memory;
}

void Scratch::trim() {
  if (kept.bytes > most_bytes_kept) release_kept();
}

}  // namespace basalt::cpu
