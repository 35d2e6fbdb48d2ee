// One array a lane: between the caller's layout, and packs that hold the same entry of every array.
#pragma once

#include "cpu/simd/moves.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Offsets count reals. Lanes beyond `count` repeat the last array: they compute, and store, the same bits.
template <class Real>
class LaneArrays {
 public:
  static constexpr int lanes = lanes_of<Real>;

  template <class Address>
  BASALT_INLINE LaneArrays(Index count, const Address& address_of) {
    for (int lane = 0; lane < lanes; ++lane)
      arrays_[lane] = as_reals(address_of(std::min<Index>(lane, count - 1)));
  }

  /// Moves whole squares from `at` until `end` is reached or passed, and returns where they stopped.
  /// `packs[at]` is the first pack.
  [[gnu::noinline]] Index gather_squares(Index at, Index end, Pack<Real>* packs) const {
    for (; at < end; at += lanes) gather_square(at, AllLanes(), packs + at);
    return at;
  }

  /// Moves the whole squares that lie between `at` and `end`, and returns where they stopped. After the
  /// first, they are aligned in one array, and so in all if the stride allows.
  [[gnu::noinline]] Index scatter_squares(const Pack<Real>* packs, Index at, Index end) const {
    const auto phase = static_cast<Index>(reinterpret_cast<std::uintptr_t>(arrays_[0]) / sizeof(Real));
    for (; at + lanes <= end; at += lanes - ((at + phase) & (lanes - 1)))
      scatter_square(packs + at, at, AllLanes());
    return at;
  }

  /// For gathers that skip about, since each prefetches only what directly follows it.
  BASALT_INLINE void request(Index at, Index length) const {
    for (Index line = 0; line < length; line += cache_line / Index{sizeof(Real)}) {
      BASALT_UNROLL
      for (const Real* array : arrays_) prefetch_line(array + at + line);
    }
  }

  /// `to` needs room for `length` rounded up to whole squares.
  [[gnu::noinline]] void gather(Index at, Index length, Pack<Real>* to) const {
    const Index done = length < lanes ? 0 : gather_squares(at, at + length - lanes + 1, to - at) - at;
    if (done < length) gather_square(at + done, LaneRange{0, static_cast<int>(length - done)}, to + done);
  }

  [[gnu::noinline]] void scatter(const Pack<Real>* from, Index at, Index length) const {
    if (length < lanes) return scatter_square(from, at, LaneRange{0, static_cast<int>(length)});
    // Storing some entries twice is cheaper than a mask.
    const Index end = at + length;
    const Index done = scatter_squares(from - at, at, length <= Index{2} * lanes ? at + lanes : end);
    if (length > lanes && done < end) scatter_squares(from - at, end - lanes, end);
  }

 private:
  /// Fills `lanes` packs, with zeros outside `range`.
  template <class Range>
  BASALT_INLINE void gather_square(Index at, Range range, Pack<Real>* to) const {
    move_transposed<Real>([&](int lane) BASALT_INLINE_LAMBDA { return load_pack(arrays_[lane] + at, range); },
                          [&](int i, Pack<Real> pack) BASALT_INLINE_LAMBDA { to[i] = pack; });
    // The processor's own prefetcher does not keep up with so many streams.
    constexpr Index lead = 8 * cache_line / sizeof(Real);
    BASALT_UNROLL
    for (const Real* array : arrays_) prefetch_line(array + at + lead);
  }

  template <class Range>
  BASALT_INLINE void scatter_square(const Pack<Real>* from, Index at, Range range) const {
    move_transposed<Real>([&](int i) BASALT_INLINE_LAMBDA { return from[i]; },
                          [&](int lane, Pack<Real> pack)
                              BASALT_INLINE_LAMBDA { store_pack(pack, arrays_[lane] + at, range); });
  }

  std::array<Real*, static_cast<std::size_t>(lanes)> arrays_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
