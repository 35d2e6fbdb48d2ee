#pragma once

#include <basalt/types.hpp>

#include <cstddef>
#include <functional>
#include <vector>

namespace basalt {

class Backend;

/// What a routine that is composed of others asks of its back end.
struct Demand {
  Index count = 0;
  /// Of one member's operands.
  std::size_t operand_bytes = 0;
  /// For each member in flight.
  std::size_t workspace_bytes = 0;
  /// So many members are best kept in one share, even if they outgrow a cache.
  Index neighbours = 1;
};

/// Consecutive members, and the workspace for them.
struct Share {
  Backend* backend = nullptr;
  Index first = 0;
  Index count = 0;
  std::byte* workspace = nullptr;
};

using ShareWork = std::function<void(const Share&)>;

[[noreturn]] void refuse_workspace(std::size_t bytes);

/// The workspace of a device that runs its calls in order. It only grows, and keeps what it has outgrown,
/// which a captured graph may still use.
class Workspace {
 public:
  explicit Workspace(Backend& backend) : backend_(backend) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  void share_out(const Demand& demand, const ShareWork& work);
  std::byte* reserve(std::size_t bytes);

 private:
  Backend& backend_;
  std::vector<void*> blocks_;
  std::size_t bytes_ = 0;
};

}  // namespace basalt
