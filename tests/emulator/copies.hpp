#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <deque>

#include "emulator/machine.hpp"

namespace basalt::emulator {

/// One thread's asynchronous copies. A destination holds poison until the thread waits for it.
class Copies {
 public:
  static constexpr std::size_t most_bytes = 16;

  /// A GPU may read the source at any time before the wait. A null source gives zeros.
  void start(void* to, const void* from, std::size_t bytes, bool reads_at_once) {
    Copy& copy = pending_.emplace_back(Copy{to, reads_at_once ? nullptr : from, bytes, open_group_});
    if (reads_at_once && from != nullptr) std::memcpy(copy.value.data(), from, bytes);
    std::memset(to, poison, bytes);
  }

  void commit() { ++open_group_; }

  void wait(int pending_groups) {
    for (; !pending_.empty() && pending_.front().group < open_group_ - pending_groups; pending_.pop_front()) {
      const Copy& copy = pending_.front();
      std::memcpy(copy.to, copy.from != nullptr ? copy.from : copy.value.data(), copy.bytes);
    }
  }

  void abandon() { pending_.clear(); }

 private:
  struct Copy {
    void* to;
    const void* from;
    std::size_t bytes;
    Index group;
    std::array<std::byte, most_bytes> value{};
  };

  std::deque<Copy> pending_;
  Index open_group_ = 0;
};

}  // namespace basalt::emulator
