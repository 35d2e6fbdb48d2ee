// The pivot rule across lanes, each of which offers one candidate.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>

#include "gpu/team.hpp"
#include "kernels/divisor.hpp"
#include "kernels/pivoting.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// `Size` neighbouring lanes of a warp. The lanes left over after the last whole team form a useless one.
template <int Size>
class LaneTeam {
 public:
  static constexpr int per_warp = warp_size / Size;

  [[nodiscard]] BASALT_DEVICE int index() const { return first_ / Size; }
  [[nodiscard]] BASALT_DEVICE int rank() const { return rank_; }

  [[nodiscard]] BASALT_DEVICE std::uint32_t max(std::uint32_t word) const {
    if constexpr (Size == warp_size) {
      return Thread::warp_max(word);
    } else {
      // Shuffles of one round overlap, so few rounds of three beat many of one.
      BASALT_UNROLL
      for (int span = 1; span < Size; span *= 4) {
        const std::uint32_t own = word;
        BASALT_UNROLL
        for (int ahead = span; ahead < std::min(Size, 4 * span); ahead += span) {
          word = std::max(word, Thread::shuffle(own, first_ + (rank_ + ahead) % Size));
        }
      }
      return word;
    }
  }

  /// `combine` may see a value twice. Every lane gets the first lane's result.
  template <class T, class Combine>
  [[nodiscard]] BASALT_DEVICE T reduce(T value, Combine combine) const {
    BASALT_NO_UNROLL
    for (int ahead = 1; ahead < Size; ahead *= 2) {
      value = combine(value, Warp::shuffle(value, first_ + (rank_ + ahead) % Size));
    }
    return Warp::shuffle(value, first_);
  }

 private:
  int rank_ = Warp::rank() % Size;
  int first_ = Warp::rank() - rank_;
};

template <class T>
struct Candidate {
  T value;
  /// Its row, less the diagonal's. The first of equal candidates wins.
  int order;
  bool exists;
};

template <class T>
struct ChosenPivot {
  /// Counts within the warp.
  int lane;
  Divisor<T> divisor;
  bool is_zero;
};

inline constexpr int lane_bits = warp_size - 1;

/// Sizes order as their bits do, and the leading bits nearly always decide. The last ones name the lane.
template <class T>
BASALT_DEVICE std::uint32_t key_of(const Candidate<T>& own) {
  constexpr std::uint32_t sign_bit = 1U << 31U;
  RealOf<T> size;
  if constexpr (is_complex<T>) {
    size = magnitude(own.value);
  } else {
    size = own.value;
  }
  std::array<std::uint32_t, sizeof(size) / sizeof(std::uint32_t)> words{};
  memcpy(words.data(), &size, sizeof(size));
  return own.exists ? (words.back() & ~std::uint32_t{lane_bits}) | sign_bit | Warp::rank() : 0;
}

/// The winning lane, by the whole rule.
template <class T, int Size>
BASALT_DEVICE int settle(const LaneTeam<Size>& team, const Candidate<T>& own) {
  using Search = PivotSearch<T>;
  const Search offer = own.exists ? Search(own.value, own.order * warp_size + Warp::rank())
                                  : Search(zero<T>(), std::numeric_limits<int>::max());
  return team.reduce(offer, [](Search a, Search b) { return Search::merge(a, b); }).row & lane_bits;
}

/// The winning lane of a whole warp, or any lane if no candidate exists.
template <class T>
BASALT_DEVICE int choose_lane(const Candidate<T>& own) {
  const std::uint32_t key = key_of(own);
  const std::uint32_t best = Thread::warp_max(key);
  if (Thread::ballot((key ^ best) - 1 < lane_bits) != 0) [[unlikely]]
    return settle(LaneTeam<warp_size>(), own);
  return static_cast<int>(best) & lane_bits;
}

/// Every lane of the warp calls this. The result describes the winning lane's `stand_in`: usually its
/// candidate, but the caller may already know of a better one.
template <class T, int Size>
BASALT_DEVICE ChosenPivot<T> choose_pivot(const LaneTeam<Size>& team, const Candidate<T>& own, T stand_in) {
  // While the keys are compared, every lane inverts.
  const std::uint32_t key = key_of(own);
  const std::uint32_t best = team.max(key);
  const auto plain = Divisor<T>::plain(stand_in);

  const int lane = static_cast<int>(best) & lane_bits;
  ChosenPivot<T> chosen{lane, {plain.scale, Warp::shuffle(plain.reciprocal, lane)}, false};
  // Two things call for care: a key that differs from the best in its lane alone, and an unusual winner.
  const std::uint32_t least = select(Divisor<T>::is_unusual(stand_in), select(own.exists, 0U, 1U), 1U);
  if (Thread::ballot((key ^ best) - least <= lane_bits - least) != 0) [[unlikely]] {
    chosen.lane = settle(team, own);
    chosen.divisor = Warp::shuffle(plain.mended(stand_in), chosen.lane);
    chosen.is_zero = is_zero(Warp::shuffle(stand_in, chosen.lane));
  }
  return chosen;
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
