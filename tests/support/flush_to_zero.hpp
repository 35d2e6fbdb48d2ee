#pragma once

#ifdef __SSE__
#include <pmmintrin.h>

#include "support/mismatch.hpp"

namespace basalt::test {

inline constexpr unsigned flush_bits = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;

/// Sets `bits` on each of OpenMP's threads. Returns how many had others than `old`.
inline int exchange_flush_bits(unsigned old, unsigned bits) {
  int surprises = 0;
#pragma omp parallel reduction(+ : surprises)
  {
    surprises += (_mm_getcsr() & flush_bits) == old ? 0 : 1;
    _mm_setcsr((_mm_getcsr() & ~flush_bits) | bits);
  }
  return surprises;
}

/// Runs `call` in the modes that -ffast-math sets. Throws a Mismatch if it does not leave them so.
template <class Call>
void while_flushing_to_zero(const Call& call) {
  exchange_flush_bits(0, flush_bits);
  call();
  const int changed = exchange_flush_bits(flush_bits, 0);
  require(changed == 0, "{} threads did not get their flush-to-zero back", changed);
}

}  // namespace basalt::test
#endif
