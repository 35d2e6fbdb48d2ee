// Determinants from LU factors. Basalt's `inverse` gives them too, but takes three times the work.
#pragma once

#include <cmath>

#include "passes.hpp"

#ifdef __CUDACC__
#define BASALT_ON_BOTH __host__ __device__
#else
#define BASALT_ON_BOTH
#endif

namespace basalt::python {

struct Determinant {
  Operand lu;
  Operand pivots;
  Operand sign;
  Operand log_abs;

  template <class T>
  BASALT_ON_BOTH void of_member(Index k) const {
    using Part = typename decltype(T::part)::value_type;
    constexpr bool is_complex = sizeof(T) > sizeof(Part);
    const T* diagonal = lu.member<T>(k);
    const Pivot* rows = pivots.member<Pivot>(k);
    double logarithm = 0;
    double real = 1;
    double imaginary = 0;
    for (Index i = 0; i < lu.rows; ++i, diagonal += lu.rows + 1) {
      const double x = diagonal->part.front();
      const double y = is_complex ? diagonal->part.back() : 0;
      const double modulus = is_complex ? std::hypot(x, y) : std::fabs(x);
      logarithm += std::log(modulus);
      const double divisor = modulus == 0 ? 1 : rows[i] == i + 1 ? modulus : -modulus;
      // An infinite real pivot still has a sign.
      const double cosine = !is_complex && std::isinf(x) ? ((x < 0) == (divisor < 0) ? 1 : -1) : x / divisor;
      const double sine = is_complex ? y / divisor : 0;
      const double next = real * cosine - imaginary * sine;
      imaginary = real * sine + imaginary * cosine;
      real = next;
    }
    *log_abs.member<Part>(k) = static_cast<Part>(logarithm);
    sign.member<T>(k)->part.back() = static_cast<Part>(imaginary);
    sign.member<T>(k)->part.front() = static_cast<Part>(real);
  }
};

}  // namespace basalt::python
