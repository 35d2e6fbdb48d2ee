// The pivot rule across a warp, for rows that lie in *slots* in any order.
#pragma once

#include <cstdint>
#include <cstring>

#include "gpu/team.hpp"
#include "kernels/band_window.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

template <class T>
struct Candidate {
  T value;
  /// Its row, less the diagonal's. The first of equal candidates wins.
  int order;
  bool exists;
};

/// Lane t offers slots t, t + warp_size and so on, at most 64 in all. Returns the pivot's slot.
template <class T, std::size_t Each>
BASALT_DEVICE int find_pivot_slot(const std::array<Candidate<T>, Each>& candidates) {
  constexpr std::uint32_t slot_bits = 63;
  constexpr std::uint32_t exists_bit = 1U << 31U;
  static_assert(Each * warp_size <= slot_bits + 1);
  const auto slot_of = [](std::size_t i) { return static_cast<int>(i) * warp_size + Warp::rank(); };

  // Sizes order as their bits do, and the leading bits nearly always decide.
  std::array<std::uint32_t, Each> keys;
  std::uint32_t own_best = 0;
  BASALT_UNROLL
  for (std::size_t i = 0; i < Each; ++i) {
    const RealOf<T> size = magnitude(candidates[i].value);
    std::array<std::uint32_t, sizeof(size) / sizeof(std::uint32_t)> words;
    std::memcpy(words.data(), &size, sizeof(size));
    keys[i] = candidates[i].exists ? (words.back() & ~slot_bits) | exists_bit | slot_of(i) : 0;
    own_best = std::max(own_best, keys[i]);
  }
  const std::uint32_t best = Thread::warp_max(own_best);
  bool is_rival = false;
  BASALT_UNROLL
  for (const std::uint32_t key : keys) is_rival |= (key ^ best) - 1 < slot_bits;
  if (Thread::ballot(is_rival) == 0) [[likely]]
    return static_cast<int>(best & slot_bits);

  using Search = PivotSearch<T>;
  constexpr int last_of_all = std::numeric_limits<int>::max();
  Search search(zero<T>(), last_of_all);
  BASALT_UNROLL
  for (std::size_t i = 0; i < Each; ++i) {
    const int row = candidates[i].order * static_cast<int>(slot_bits + 1) + slot_of(i);
    if (candidates[i].exists) search = Search::merge(search, Search(candidates[i].value, row));
  }
  search = Warp::reduce(search, [](Search a, Search b) { return Search::merge(a, b); });
  // With NaNs among the candidates, lanes may disagree.
  return Warp::shuffle(search.row, 0) & static_cast<int>(slot_bits);
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
