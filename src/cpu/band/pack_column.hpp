// One matrix's column as consecutive packs.
#pragma once

#include <bit>

#include "cpu/band/sweeps.hpp"
#include "cpu/simd/moves.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
BASALT_INLINE Index pack_of(Index row) {
  return static_cast<Index>(static_cast<std::size_t>(row) / lanes_of<T>);
}

/// Calls `use(pack, range of lanes)` for the packs that have any of rows `first` to `end`.
template <class T, class Use>
BASALT_INLINE void for_each_range(Index first, Index end, const Use& use) {
  constexpr int lanes = lanes_of<T>;
  if (first >= end) return;
  Index pack = pack_of<T>(first);
  const Index last = pack_of<T>(end - 1);
  const auto end_lane = static_cast<int>(end - last * lanes);
  use(pack, LaneRange{static_cast<int>(first - pack * lanes), pack == last ? end_lane : lanes});
  if (pack == last) return;
  BASALT_NO_UNROLL
  for (++pack; pack < last; ++pack) use(pack, AllLanes());
  use(last, LaneRange{0, end_lane});
}

/// Calls `use(pack, entries)` likewise. Other rows read as zero.
template <class T, class Use>
BASALT_INLINE void for_each_pack(const T* column, Index first, Index end, const Use& use) {
  for_each_range<T>(first, end, [&](Index pack, auto range) BASALT_INLINE_LAMBDA {
    use(pack, load_pack(column + pack * lanes_of<T>, range));
  });
}

/// Masks that pick one row of a column of packs.
template <class T>
class RowMarks {
  using Counts = Pack<LaneOf<T>>;

 public:
  BASALT_INLINE explicit RowMarks(int row)
      : lanes_(Counts(static_cast<LaneOf<T>>(row)) - Counts::lane_numbers()) {}

  [[nodiscard]] BASALT_INLINE auto in_pack(int pack) const {
    return lanes_ == Counts(static_cast<LaneOf<T>>(pack * lanes_of<T>));
  }

 private:
  Counts lanes_;
};

/// The pivot rule on a column of packs, from row `first` of the first one. Rows after the band must be zero.
template <class V, class Packs>
class PackSearch {
  using Sizes = RealOf<V>;
  static constexpr int lanes = lanes_of<V>;

 public:
  BASALT_INLINE PackSearch(const V* column, int first, Packs packs)
      : column_(column), first_(first), packs_(packs) {
    repeat(packs, [&](int pack) BASALT_INLINE_LAMBDA { largest_ = larger(sizes_of(pack), largest_); });
    largest_ = across_lanes(largest_, [](Sizes a, Sizes b) BASALT_INLINE_LAMBDA { return larger(a, b); });
  }

  template <class T>
  [[nodiscard]] BASALT_INLINE Divisor<V> divisor(T pivot) const {
    if constexpr (is_complex<T>) {
      return spread_divisor<V>(Divisor<T>::of(pivot));
    } else {
      // The division starts from the pivot's size, while its row is still being sought.
      const auto by_size = Divisor<V>::of(largest_);
      return {select(V(pivot) < V(0), -by_size.scale, by_size.scale), by_size.reciprocal};
    }
  }

  [[nodiscard]] BASALT_INLINE int row() const {
    if (std::isnan(magnitude(entry_of(column_, first_)))) [[unlikely]]
      return first_;
    constexpr int packs_a_word = 64 / lanes;
    for (int start = 0;; start += packs_a_word) {
      std::uint64_t leaders = 0;
      const auto mark = [&](int i) BASALT_INLINE_LAMBDA {
        leaders |= to_bits(sizes_of(start + i) == largest_) << (i * lanes);
      };
      if (packs_ <= packs_a_word) {
        repeat(packs_, mark);
        return std::countr_zero(leaders);
      }
      repeat(std::min(packs_ - start, packs_a_word), mark);
      if (leaders != 0) return start * lanes + std::countr_zero(leaders);
    }
  }

 private:
  [[nodiscard]] BASALT_INLINE Sizes sizes_of(int pack) const {
    if (pack > 0) return magnitude(column_[pack]);
    return select(Sizes::lane_numbers() < Sizes(static_cast<LaneOf<V>>(first_)), Sizes(-1),
                  magnitude(column_[0]));
  }

  const V* column_;
  int first_;
  Packs packs_;
  Sizes largest_{0};
};

}  // namespace BASALT_TARGET
}  // namespace basalt
