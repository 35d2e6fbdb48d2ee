#include "core/workspace.hpp"

#include <basalt/error.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "core/backend.hpp"

namespace basalt {
namespace {

/// Small members get a fixed budget. Large ones get more, so that enough are in flight to fill a GPU.
Index members_at_once(const Demand& demand) {
  if (demand.workspace_bytes == 0) return demand.count;
  const auto within = [&](std::size_t bytes) { return static_cast<Index>(bytes / demand.workspace_bytes); };
  const Index most = std::max(
      {Index{1}, within(std::size_t{256} << 20), std::min<Index>(128, within(std::size_t{2} << 30))});
  const Index shares = (demand.count + most - 1) / most;
  return (demand.count + shares - 1) / shares;
}

}  // namespace

void refuse_workspace(std::size_t bytes) {
  throw Error(Error::Kind::OutOfMemory, fmt::format("there is no memory for {} bytes of workspace", bytes));
}

Workspace::~Workspace() {
  for (void* block : blocks_) backend_.release(block);
}

void Workspace::share_out(const Demand& demand, const ShareWork& work) {
  const Index at_once = members_at_once(demand);
  std::byte* memory = reserve(static_cast<std::size_t>(at_once) * demand.workspace_bytes);
  for (Index first = 0; first < demand.count; first += at_once)
    work({&backend_, first, std::min(at_once, demand.count - first), memory});
}

std::byte* Workspace::reserve(std::size_t bytes) {
  if (bytes > bytes_) {
    // Growing by half or more keeps all that was outgrown within twice the latest block.
    std::size_t grown = std::max(bytes, bytes_ + bytes_ / 2);
    blocks_.reserve(blocks_.size() + 1);
    void* block = backend_.allocate(grown);
    if (block == nullptr && grown > bytes) {
      grown = bytes;
      block = backend_.allocate(grown);
    }
    if (block == nullptr) refuse_workspace(bytes);
    blocks_.push_back(block);
    bytes_ = grown;
  }
  return blocks_.empty() ? nullptr : static_cast<std::byte*>(blocks_.back());
}

}  // namespace basalt
