// One array a lane: between the caller's layout, and packs that hold the same entry of every array.
#pragma once

#include "cpu/simd/moves.hpp"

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

  /// Fills `lanes` packs, with zeros outside `range`.
  template <class Range>
  BASALT_INLINE void gather_square(Index at, Range range, Pack<Real>* to) const {
    move_transposed<Real>([&](int lane) BASALT_INLINE_LAMBDA { return load_pack(arrays_[lane] + at, range); },
                          [&](int i, Pack<Real> pack) BASALT_INLINE_LAMBDA { to[i] = pack; });
  }

  template <class Range>
  BASALT_INLINE void scatter_square(const Pack<Real>* from, Index at, Range range) const {
    move_transposed<Real>([&](int i) BASALT_INLINE_LAMBDA { return from[i]; },
                          [&](int lane, Pack<Real> pack)
                              BASALT_INLINE_LAMBDA { store_pack(pack, arrays_[lane] + at, range); });
  }

  /// `to` needs room for `length` rounded up to whole squares.
  [[gnu::noinline]] void gather(Index at, Index length, Pack<Real>* to) const {
    Index done = 0;
    for (; done + lanes <= length; done += lanes) gather_square(at + done, AllLanes(), to + done);
    if (done < length) gather_square(at + done, LaneRange{0, static_cast<int>(length - done)}, to + done);
  }

  [[gnu::noinline]] void scatter(const Pack<Real>* from, Index at, Index length) const {
    Index done = 0;
    for (; done + lanes <= length; done += lanes) scatter_square(from + done, at + done, AllLanes());
    if (done == length) return;
    if (done > 0) {
      // Storing some entries twice is cheaper than a mask.
      scatter_square(from + length - lanes, at + length - lanes, AllLanes());
    } else {
      scatter_square(from, at, LaneRange{0, static_cast<int>(length)});
    }
  }

 private:
  std::array<Real*, static_cast<std::size_t>(lanes)> arrays_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
