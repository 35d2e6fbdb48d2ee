#include "cpu/scratch.hpp"

#include <memory>
#include <new>

#include "core/per_thread.hpp"

namespace basalt::cpu {
namespace {

constexpr std::size_t most_bytes_kept = std::size_t{256} << 20;
constexpr std::align_val_t aligned{Scratch::alignment};

struct Release {
  void operator()(std::byte* memory) const { operator delete(memory, aligned); }
};

struct Kept {
  std::unique_ptr<std::byte, Release> memory;
  std::size_t bytes = 0;
};

}  // namespace

std::byte* Scratch::acquire(std::size_t bytes) {
  Kept& kept = per_thread<Kept>();
  if (kept.bytes < bytes) {
    kept = {};
    kept.memory.reset(static_cast<std::byte*>(operator new(bytes, aligned, std::nothrow)));
    if (kept.memory) kept.bytes = bytes;
  }
  return kept.memory.get();
}

void Scratch::trim() {
  if (Kept& kept = per_thread<Kept>(); kept.bytes > most_bytes_kept) kept = {};
}

}  // namespace basalt::cpu
