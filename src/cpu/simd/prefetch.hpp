#pragma once

#include <basalt/types.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/portable.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

inline constexpr Index cache_line = 64;

/// Into the second-level cache.
BASALT_INLINE void prefetch_line(const void* address) { __builtin_prefetch(address, 0, 2); }

BASALT_INLINE void prefetch(const void* address, Index bytes) {
  BASALT_NO_UNROLL
  for (Index at = 0; at < bytes; at += cache_line) prefetch_line(static_cast<const char*>(address) + at);
}

/// Fetches what the next piece of work needs, a little at each step of this one. It goes through one range
/// after another, since memory serves one stream faster than the many that a kernel of lanes would read.
template <std::size_t Capacity>
class Prefetcher {
 public:
  BASALT_INLINE void add(const void* address, Index bytes) {
    const char* begin = static_cast<const char*>(address);
    if (count_ > 0 && ranges_[count_ - 1].end == begin) {
      ranges_[count_ - 1].end += bytes;
    } else if (count_ < Capacity) {
      ranges_[count_++] = {begin, begin + bytes};
      bytes_ += cache_line;
    }
    bytes_ += bytes;
  }

  /// Ends the list, and paces it to last for so many long steps and short ones, which take a quarter as long.
  BASALT_INLINE void spread_over(Index long_steps, Index short_steps) {
    const auto pace = [](Index bytes, Index steps) {
      return std::max<Index>(bytes / steps + cache_line - 1, 0) & -cache_line;
    };
    long_pace_ = long_steps == 0 ? 0 : pace(4 * bytes_, 4 * long_steps + short_steps);
    short_pace_ = short_steps == 0 ? 0 : pace(bytes_ - long_pace_ * long_steps, short_steps);
  }

  BASALT_INLINE void long_step() { advance(long_pace_); }
  BASALT_INLINE void short_step() { advance(short_pace_); }

 private:
  BASALT_INLINE void advance(Index bytes) {
    if (current_.begin >= current_.end) [[unlikely]] {
      if (next_ == count_) return;
      current_ = ranges_[next_++];
    }
    prefetch(current_.begin, bytes);
    current_.begin += bytes;
  }

  struct Range {
    const char* begin;
    const char* end;
  };

  std::array<Range, Capacity> ranges_;
  std::size_t count_ = 0;
  std::size_t next_ = 0;
  Range current_{};
  Index bytes_ = 0;
  Index long_pace_ = 0;
  Index short_pace_ = 0;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
