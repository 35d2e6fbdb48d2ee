// Moves between packs and the caller's memory. Those with a range of lanes touch nothing outside it.
#pragma once

#include <algorithm>

#include "cpu/simd/shuffles.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Lanes `first` to `end`. Either may lie outside the pack.
struct LaneRange {
  int first;
  int end;

  [[nodiscard]] BASALT_INLINE bool contains(int lane) const { return first <= lane && lane < end; }
};

#if defined(__AVX512F__) && !defined(__SANITIZE_ADDRESS__)

BASALT_INLINE __mmask16 mask_of(LaneRange range) {
  const __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return _mm512_mask_cmplt_epi32_mask(_mm512_cmpge_epi32_mask(lanes, _mm512_set1_epi32(range.first)), lanes,
                                      _mm512_set1_epi32(range.end));
}
BASALT_INLINE Pack<float> load_pack(const float* from, LaneRange range) {
  return Pack<float>::from_raw(_mm512_maskz_loadu_ps(mask_of(range), from));
}
BASALT_INLINE Pack<double> load_pack(const double* from, LaneRange range) {
  return Pack<double>::from_raw(_mm512_maskz_loadu_pd(static_cast<__mmask8>(mask_of(range)), from));
}
BASALT_INLINE void store_pack(Pack<float> pack, float* to, LaneRange range) {
  _mm512_mask_storeu_ps(to, mask_of(range), pack.raw());
}
BASALT_INLINE void store_pack(Pack<double> pack, double* to, LaneRange range) {
  _mm512_mask_storeu_pd(to, static_cast<__mmask8>(mask_of(range)), pack.raw());
}

#elif defined(__AVX2__) && !defined(__SANITIZE_ADDRESS__)

template <class Real>
BASALT_INLINE __m256i mask_of(LaneRange range) {
  const __m256i lanes = std::same_as<Real, float> ? _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)
                                                  : _mm256_setr_epi32(0, 0, 1, 1, 2, 2, 3, 3);
  return _mm256_andnot_si256(_mm256_cmpgt_epi32(_mm256_set1_epi32(range.first), lanes),
                             _mm256_cmpgt_epi32(_mm256_set1_epi32(range.end), lanes));
}
BASALT_INLINE Pack<float> load_pack(const float* from, LaneRange range) {
  return Pack<float>::from_raw(_mm256_maskload_ps(from, mask_of<float>(range)));
}
BASALT_INLINE Pack<double> load_pack(const double* from, LaneRange range) {
  return Pack<double>::from_raw(_mm256_maskload_pd(from, mask_of<double>(range)));
}
BASALT_INLINE void store_pack(Pack<float> pack, float* to, LaneRange range) {
  _mm256_maskstore_ps(to, mask_of<float>(range), pack.raw());
}
BASALT_INLINE void store_pack(Pack<double> pack, double* to, LaneRange range) {
  _mm256_maskstore_pd(to, mask_of<double>(range), pack.raw());
}

#else  // AddressSanitizer takes this form too, because it cannot see masked moves.

template <std::floating_point Real>
BASALT_INLINE Pack<Real> load_pack(const Real* from, LaneRange range) {
  typename Pack<Real>::Raw raw{};
  BASALT_UNROLL
  for (int lane = 0; lane < lanes_of<Real>; ++lane) {
    if (range.contains(lane)) raw[lane] = from[lane];
  }
  return Pack<Real>::from_raw(raw);
}
template <std::floating_point Real>
BASALT_INLINE void store_pack(Pack<Real> pack, Real* to, LaneRange range) {
  const auto raw = pack.raw();
  BASALT_UNROLL
  for (int lane = 0; lane < lanes_of<Real>; ++lane) {
    if (range.contains(lane)) to[lane] = raw[lane];
  }
}

#endif

struct AllLanes {};

template <std::floating_point Real>
BASALT_INLINE Pack<Real> load_pack(const Real* from, AllLanes /*range*/) {
  return Pack<Real>::load(from);
}
template <std::floating_point Real>
BASALT_INLINE void store_pack(Pack<Real> pack, Real* to, AllLanes /*range*/) {
  pack.store(to);
}

/// Where a range of complex lanes lies among the reals that follow the first `skipped`.
BASALT_INLINE LaneRange reals_in(LaneRange range, int skipped) {
  return {2 * range.first - skipped, 2 * range.end - skipped};
}
BASALT_INLINE AllLanes reals_in(AllLanes range, int /*skipped*/) { return range; }

template <class Real, class Range>
BASALT_INLINE Complex<Pack<Real>> load_pack(const Complex<Real>* from, Range range) {
  constexpr int lanes = lanes_of<Real>;
  const Pack<Real> low = load_pack(as_reals(from), reals_in(range, 0));
  const Pack<Real> high = load_pack(as_reals(from) + lanes, reals_in(range, lanes));
  return Complex<Pack<Real>>(shuffle<Unzip<0, 1>>(low, high), shuffle<Unzip<1, 1>>(low, high));
}
template <class Real, class Range>
BASALT_INLINE void store_pack(Complex<Pack<Real>> pack, Complex<Real>* to, Range range) {
  constexpr int lanes = lanes_of<Real>;
  store_pack(shuffle<Zip<0, 1, lanes>>(pack.re, pack.im), as_reals(to), reals_in(range, 0));
  store_pack(shuffle<Zip<1, 1, lanes>>(pack.re, pack.im), as_reals(to) + lanes, reals_in(range, lanes));
}

/// Transposes the square whose row i is `read(i)`, and hands its rows to `write(i, pack)`.
template <class Real, class Read, class Write>
BASALT_INLINE void move_transposed(const Read& read, const Write& write) {
  Square<Real> square;
  BASALT_UNROLL
  for (int i = 0; i < lanes_of<Real>; ++i) square[i] = read(i);
  transpose<Real>(square);
  BASALT_UNROLL
  for (int i = 0; i < lanes_of<Real>; ++i) write(i, square[i]);
}

}  // namespace BASALT_TARGET
}  // namespace basalt
