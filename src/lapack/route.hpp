// Where a call of the LAPACK front end runs.
#pragma once

#include <basalt/basalt.hpp>
#include <basalt/tile/lapack.hpp>

#include <span>
#include <type_traits>

namespace basalt::lapack {

const Queue& queue();

/// Whether the geometric mean of a problem's three sizes has reached the tile threshold.
bool goes_to_tiles(Index m, Index n, Index k);

/// Counts the calling thread's call, once it is done, if the user asked for counts.
void count_call(const char* routine);

/// `batched(info)` runs the problem as a batch of one. Returns the info of either, or 0 if it has none.
template <class Tiled, class Batched>
Info route([[maybe_unused]] Index m, [[maybe_unused]] Index n, [[maybe_unused]] Index k,
           [[maybe_unused]] const Tiled& tiled, const Batched& batched) {
#ifdef BASALT_HAS_TILE
  if (goes_to_tiles(m, n, k)) {
    if constexpr (std::is_void_v<decltype(tiled())>) {
      tiled();
      return 0;
    } else {
      return tiled();
    }
  }
#endif
  Info info = 0;
  batched(std::span(&info, 1));
  return info;
}

}  // namespace basalt::lapack
