// Numbers the jobs of a launch so that small members can share a block, or even a warp.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "gpu/plan.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

inline int ceil_log2(Index count) { return 64 - std::countl_zero(static_cast<std::uint64_t>(count - 1)); }

/// Divides numbers below 2^31 with a multiplication and a shift.
class IntDivisor {
 public:
  explicit IntDivisor(Index divisor)
      : value_(static_cast<int>(divisor)),
        shift_(ceil_log2(divisor)),
        factor_(static_cast<std::uint32_t>((((Index{1} << shift_) - divisor) << 32) / divisor + 1)) {}

  [[nodiscard]] BASALT_INLINE int value() const { return value_; }
  [[nodiscard]] BASALT_INLINE int quotient(int dividend) const {
    const auto word = static_cast<std::uint32_t>(dividend);
    return static_cast<int>((static_cast<std::uint32_t>(std::uint64_t{word} * factor_ >> 32) + word) >>
                            shift_);
  }

 private:
  int value_;
  int shift_;
  std::uint32_t factor_;
};

struct Job {
  int member;
  int down;
  int across;
};

/// Each member has `down` x `across` jobs. Neighbouring numbers go down first.
class Jobs {
 public:
  Jobs(Index down, Index across, Index members) : down_(down), across_(across) {
    const bool fits = members <= most / (down * across);
    count_ = fits ? static_cast<int>(down * across * members) : 0;
  }

  /// Empty if there are too many jobs to number.
  [[nodiscard]] std::optional<Grid> grid(int per_block, int threads, int scratch_bytes = 0) const {
    if (count_ == 0) return std::nullopt;
    return Grid{ceil_div(count_, per_block), threads, scratch_bytes};
  }

  [[nodiscard]] BASALT_DEVICE int count() const { return count_; }
  [[nodiscard]] BASALT_DEVICE int down() const { return down_.value(); }
  [[nodiscard]] BASALT_DEVICE int across() const { return across_.value(); }

  BASALT_DEVICE Job operator[](int number) const {
    const int column = down_.quotient(number);
    const int member = across_.quotient(column);
    return {member, number - column * down(), column - member * across()};
  }

  /// Calls `function(first)` for each run of `per_block` numbers that falls to this block.
  template <class Function>
  BASALT_DEVICE void for_each_run(int per_block, const Function& function) const {
    BASALT_NO_UNROLL
    for (int first = static_cast<int>(Thread::block()) * per_block; first < count_;
         first += static_cast<int>(Thread::blocks()) * per_block) {
      function(first);
      if constexpr (starts_every_block) return;
    }
  }

  /// The same for a kernel with `run_block(block)`, which a grid of any size can then stand in for.
  template <class Kernel>
  BASALT_DEVICE void for_each_block(int per_block, const Kernel& kernel) const {
    auto block = static_cast<int>(Thread::block());
    for_each_run(per_block, [&](int /*first*/) {
      kernel.run_block(block);
      block += static_cast<int>(Thread::blocks());
    });
  }

  /// Calls `function(job)` if there is a job of this number.
  template <class Function>
  BASALT_DEVICE void with_job(int number, const Function& function) const {
    if (number < count_) function((*this)[number]);
  }

  /// Calls `function(job)` for each job of a team: a thread, a warp or a block.
  template <class Function>
  BASALT_DEVICE void for_each(int team, int teams_per_block, const Function& function) const {
    for_each_run(teams_per_block, [&](int first) { with_job(first + team, function); });
  }

 private:
  /// Leaves an int room to step past the end.
  static constexpr Index most = (Index{1} << 30) - 4096;

  IntDivisor down_;
  IntDivisor across_;
  int count_;
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
