// Packs of consecutive entries, as they lie in memory: a complex entry takes two neighbouring lanes.
#pragma once

#include "cpu/simd/moves.hpp"
#include "cpu/simd/sizes.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
using Entries = Pack<LaneOf<T>>;

template <class T>
inline constexpr int entries_per_pack = lanes_of<T> / parts_of<T>;

/// The lanes of entries `first` to `end`, which may lie a little outside the pack.
template <class T>
BASALT_INLINE LaneRange entry_range(Index first, Index end) {
  return {static_cast<int>(first) * parts_of<T>, static_cast<int>(end) * parts_of<T>};
}

template <class T, class Range = AllLanes>
BASALT_INLINE Entries<T> load_entries(const T* from, Range range = {}) {
  return load_pack(as_reals(from), range);
}

template <class T, class Range = AllLanes>
BASALT_INLINE void store_entries(Entries<T> pack, T* to, Range range = {}) {
  store_pack(pack, as_reals(to), range);
}

/// Calls `function(i, range)` for the pack at each entry i of a run of `length`.
template <class T, class Function>
BASALT_INLINE void for_each_pack(Index length, const Function& function) {
  Index i = 0;
  for (; i + entries_per_pack<T> <= length; i += entries_per_pack<T>) function(i, AllLanes());
  if (i < length) function(i, entry_range<T>(0, length - i));
}

template <class Real>
BASALT_INLINE Pack<Real> alternating(Real even, Real odd) {
  return shuffle<Zip<0, 1, 2>>(Pack<Real>(even), Pack<Real>(odd));
}

template <class Real>
BASALT_INLINE Pack<Real> swap_parts(Pack<Real> pack) {
  return shuffle<Butterfly<1>>(pack, pack);
}

/// Conjugates or not, and keeps all other bits.
template <class T>
class Conjugator {
  using Real = LaneOf<T>;
  using Bits = typename RawVector<std::int64_t, sizeof(Entries<T>) / 8>::Type;

 public:
  BASALT_INLINE explicit Conjugator(bool conjugate)
      : signs_(std::bit_cast<Bits>(alternating(Real(0), conjugate ? -Real(0) : Real(0)).raw())) {}

  BASALT_INLINE Entries<T> operator()(Entries<T> pack) const {
    if constexpr (!is_complex<T>) return pack;
    return Entries<T>::from_raw(
        std::bit_cast<typename Entries<T>::Raw>(std::bit_cast<Bits>(pack.raw()) ^ signs_));
  }

 private:
  Bits signs_;
};

template <class T>
BASALT_INLINE Entries<T> times(T factor, Entries<T> x) {
  if constexpr (is_complex<T>) {
    return x * Entries<T>(factor.re) + swap_parts(x) * alternating(-factor.im, factor.im);
  } else {
    return x * Entries<T>(factor);
  }
}

/// sum + factor * x, in the form that compiles to fused multiply-adds alone.
template <class T>
BASALT_INLINE Entries<T> plus_product(Entries<T> sum, T factor, Entries<T> x) {
  if constexpr (is_complex<T>) {
    return sum + x * Entries<T>(factor.re) + swap_parts(x) * alternating(-factor.im, factor.im);
  } else {
    return sum + x * Entries<T>(factor);
  }
}

/// Calls `function` with `factor`, as a real number if it is one: see `scaled`.
template <class T, class Function>
BASALT_INLINE void with_simplest(T factor, const Function& function) {
  if constexpr (is_complex<T>) {
    factor.im == 0 ? function(factor.re) : function(factor);
  } else {
    function(factor);
  }
}

/// Scales so many entries of scratch, and goes on to the end of a pack.
template <class T>
BASALT_INLINE void scale_packs(T factor, T* entries, Index length) {
  with_simplest(factor, [&](auto simplest) BASALT_INLINE_LAMBDA {
    for (Index i = 0; i < length; i += entries_per_pack<T>)
      store_entries(times(simplest, load_entries(entries + i)), entries + i);
  });
}

/// Writes a pack's worth of whole, aligned memory past the caches. `end_streaming` must follow.
template <class Real>
BASALT_INLINE void stream_pack(Pack<Real> pack, Real* to) {
#if defined(__SANITIZE_ADDRESS__) || !defined(__SSE2__)
  pack.store(to);
#elif defined(__AVX512F__)
  _mm512_stream_si512(reinterpret_cast<__m512i*>(to), reinterpret_cast<__m512i>(pack.raw()));
#elif defined(__AVX2__)
  _mm256_stream_si256(reinterpret_cast<__m256i*>(to), reinterpret_cast<__m256i>(pack.raw()));
#else
  _mm_stream_si128(reinterpret_cast<__m128i*>(to), reinterpret_cast<__m128i>(pack.raw()));
#endif
}

BASALT_INLINE void end_streaming() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

}  // namespace BASALT_TARGET
}  // namespace basalt
