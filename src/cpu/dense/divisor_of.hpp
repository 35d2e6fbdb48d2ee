// Divisor::of with its rare part out of line, for kernels that are unrolled many times.
#pragma once

#include "kernels/divisor.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class V>
[[gnu::noinline]] Divisor<V> mended_divisor(Divisor<V> plain, V entry) {
  return plain.mended(entry);
}

template <class V>
BASALT_INLINE Divisor<V> divisor_of(V entry) {
  Divisor<V> divisor = Divisor<V>::plain(entry);
  if (any(Divisor<V>::is_unusual(entry))) [[unlikely]]
    divisor = mended_divisor(divisor, entry);
  return divisor;
}

}  // namespace BASALT_TARGET
}  // namespace basalt
