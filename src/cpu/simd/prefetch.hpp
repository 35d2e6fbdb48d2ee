#pragma once

#include <basalt/types.hpp>

#include <array>
#include <cstddef>

#include "core/portable.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

inline constexpr Index cache_line = 64;

/// Into the second-level cache.
BASALT_INLINE void prefetch(const void* address, Index bytes) {
  BASALT_NO_UNROLL
  for (Index at = 0; at < bytes; at += cache_line)
    __builtin_prefetch(static_cast<const char*>(address) + at, 0, 2);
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
    }
    bytes_ += bytes + cache_line;
  }

  /// Ends the list, and paces it to last for so many steps.
  BASALT_INLINE void spread_over(Index steps) { pace_ = (bytes_ / steps + cache_line) & -cache_line; }

  BASALT_INLINE void step() {
    if (current_ == count_) return;
    Range& range = ranges_[current_];
    prefetch(range.begin, pace_);
    range.begin += pace_;
    if (range.begin >= range.end) ++current_;
  }

 private:
  struct Range {
    const char* begin;
    const char* end;
  };

  std::array<Range, Capacity> ranges_;
  std::size_t count_ = 0;
  std::size_t current_ = 0;
  Index bytes_ = 0;
  Index pace_ = 0;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
