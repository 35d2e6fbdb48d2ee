#include "tile/runtime/scratch.hpp"

#include <basalt/error.hpp>

#include <algorithm>
#include <utility>

namespace basalt::tile {

void* Scratch::take(const Queue& queue, std::size_t bytes) {
  constexpr Index alignment = 256;
  const Index wanted = (static_cast<Index>(bytes) / alignment + 1) * alignment;
  const Index size = blocks_.empty() ? 0 : blocks_.back().size();
  if (wanted > size - used_) {
    // Growing by half or more keeps all that was outgrown within twice the latest block.
    blocks_.emplace_back(queue, std::max(wanted, size + size / 2));
    queue_ = queue;
    used_ = 0;
  }
  taken_ += wanted;
  most_taken_ = std::max(most_taken_, taken_);
  return blocks_.back().data() + std::exchange(used_, used_ + wanted);
}

void Scratch::tidy(Index most_kept) {
  if (blocks_.empty() || (blocks_.size() == 1 && most_taken_ <= most_kept)) return;
  blocks_.clear();
  const Index needed = std::exchange(most_taken_, 0);
  if (needed > most_kept) return;
  try {
    blocks_.emplace_back(*queue_, needed);
  } catch (const Error&) {
    // The next task asks again, and has somebody to tell.
    return;
  }
  most_taken_ = needed;
}

}  // namespace basalt::tile
