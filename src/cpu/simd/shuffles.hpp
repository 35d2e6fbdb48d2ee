// Moves between lanes, which the SIMD library lacks.
#pragma once

#include <array>

#include "cpu/simd/pack.hpp"

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace basalt {
inline namespace BASALT_TARGET {

/// Lane i of the result is lane `Pick::source(i, lanes)` of `a` followed by `b`.
template <class Pick, class Real, int... Lane>
BASALT_INLINE Pack<Real> shuffle(Pack<Real> a, Pack<Real> b, std::integer_sequence<int, Lane...> /*lanes*/) {
  return Pack<Real>::from_raw(
      __builtin_shufflevector(a.raw(), b.raw(), Pick::source(Lane, lanes_of<Real>)...));
}

template <class Pick, class Real>
BASALT_INLINE Pack<Real> shuffle(Pack<Real> a, Pack<Real> b) {
  return shuffle<Pick>(a, b, std::make_integer_sequence<int, lanes_of<Real>>());
}

/// In each segment of `Segment` lanes, alternates runs of `Run` lanes from one half of `a`'s and of `b`'s.
template <int Half, int Run, int Segment>
struct Zip {
  static constexpr int source(int lane, int lanes) {
    const int run = lane % Segment / Run;
    return run % 2 * lanes + lane / Segment * Segment + Half * Segment / 2 + run / 2 * Run + lane % Run;
  }
};

/// The even or the odd runs of `Run` lanes.
template <int Parity, int Run>
struct Unzip {
  static constexpr int source(int lane, int /*lanes*/) {
    return (lane / Run * 2 + Parity) * Run + lane % Run;
  }
};

template <int Distance>
struct Butterfly {
  static constexpr int source(int lane, int /*lanes*/) { return lane ^ Distance; }
};

/// As many packs as a pack has lanes.
template <class Real>
using Square = std::array<Pack<Real>, static_cast<std::size_t>(lanes_of<Real>)>;

/// Works first within 128-bit segments and then on whole ones: every target has single instructions for both.
template <class Real>
BASALT_INLINE void transpose(Square<Real>& square) {
  constexpr int lanes = lanes_of<Real>;
  constexpr int segment = 16 / sizeof(Real);
  BASALT_UNROLL
  for (int round = 1; round < segment; round *= 2) {
    const Square<Real> old = square;
    BASALT_UNROLL
    for (int i = 0; i < lanes; i += 2) {
      const int from = i / segment * segment + i % segment / 2;
      square[i] = shuffle<Zip<0, 1, segment>>(old[from], old[from + segment / 2]);
      square[i + 1] = shuffle<Zip<1, 1, segment>>(old[from], old[from + segment / 2]);
    }
  }
  BASALT_UNROLL
  for (int round = segment; round < lanes; round *= 2) {
    const Square<Real> old = square;
    BASALT_UNROLL
    for (int i = 0; i < lanes / 2; ++i) {
      const int from = Unzip<0, segment>::source(i, lanes);
      square[i] = shuffle<Unzip<0, segment>>(old[from], old[from + segment]);
      square[i + lanes / 2] = shuffle<Unzip<1, segment>>(old[from], old[from + segment]);
    }
  }
}

/// Combines all lanes, and leaves the result in each.
template <int Distance = 1, class Real, class Combine>
BASALT_INLINE Pack<Real> across_lanes(Pack<Real> pack, const Combine& combine) {
  if constexpr (Distance == lanes_of<Real>) {
    return pack;
  } else {
    return across_lanes<2 * Distance>(combine(pack, shuffle<Butterfly<Distance>>(pack, pack)), combine);
  }
}

template <class Real>
BASALT_INLINE Real sum_of_lanes(Pack<Real> pack) {
  return across_lanes(pack, [](Pack<Real> a, Pack<Real> b) { return a + b; }).first();
}

template <class Real>
BASALT_INLINE Complex<Real> sum_of_lanes(Complex<Pack<Real>> pack) {
  return Complex<Real>(sum_of_lanes(pack.re), sum_of_lanes(pack.im));
}

/// The larger, or `known` where `candidate` is NaN. The library's max leaves that case open.
template <class Real>
BASALT_INLINE Pack<Real> larger(Pack<Real> candidate, Pack<Real> known) {
#ifdef __AVX512F__
  if constexpr (std::same_as<Real, float>) {
    return Pack<Real>::from_raw(_mm512_maskz_max_ps(0xffff, candidate.raw(), known.raw()));
  } else {
    return Pack<Real>::from_raw(_mm512_maskz_max_pd(0xff, candidate.raw(), known.raw()));
  }
#else
  return select(candidate > known, candidate, known);
#endif
}

}  // namespace BASALT_TARGET
}  // namespace basalt
