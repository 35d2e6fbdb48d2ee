// Kernels compute on *values*: a scalar, or a SIMD pack with one member a lane. This is the scalar side.
// A pack type brings its own arithmetic, comparisons, select, any, absolute, one_over, square_root and
// ValueTraits.
#pragma once

#include <basalt/types.hpp>

#include <cmath>
#include <complex>
#include <concepts>
#include <limits>

#include "core/portable.hpp"

// OpenMP offload is built without the headers that send <cmath> to a GPU's own library.
#if defined(__NVPTX__) && !defined(__CUDACC__)
extern "C" double __nv_log(double);
#elif defined(__AMDGCN__) && !defined(__HIP__)
extern "C" double __ocml_log_f64(double);
#endif

namespace basalt {
inline namespace BASALT_TARGET {

#if defined(__CUDACC__) || defined(__NVPTX__) || defined(BASALT_EMULATED_GPU)
template <class V>
inline constexpr std::size_t complex_alignment = 2 * sizeof(V);
#else
template <class V>
inline constexpr std::size_t complex_alignment = alignof(V);
#endif

/// Laid out like std::complex, which neither runs on GPUs nor holds packs.
template <class V>
struct alignas(complex_alignment<V>) Complex {
  V re;
  V im;

  Complex() = default;
  BASALT_INLINE explicit Complex(V real, V imaginary = V(0)) : re(real), im(imaginary) {}

  friend BASALT_INLINE Complex operator+(Complex a, Complex b) { return Complex(a.re + b.re, a.im + b.im); }
  friend BASALT_INLINE Complex operator-(Complex a, Complex b) { return Complex(a.re - b.re, a.im - b.im); }
  friend BASALT_INLINE Complex operator*(Complex a, V b) { return Complex(a.re * b, a.im * b); }
  friend BASALT_INLINE Complex operator/(Complex a, V b) { return Complex(a.re / b, a.im / b); }
  friend BASALT_INLINE Complex operator*(Complex a, Complex b) {
    return Complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
  }
};

template <class V>
struct ValueTraits {
  /// The real value with the same lanes.
  using Real = V;
  /// float or double.
  using Lane = V;
  /// A small whole number a lane.
  using Count = int;
};

template <class V>
struct ValueTraits<Complex<V>> : ValueTraits<V> {};

template <class V>
using RealOf = typename ValueTraits<V>::Real;
template <class V>
using LaneOf = typename ValueTraits<V>::Lane;
template <class V>
using CountOf = typename ValueTraits<V>::Count;

template <class V>
inline constexpr bool is_complex = !std::same_as<V, RealOf<V>>;

/// Calls `function.operator()<T>()` with the kernels' scalar type for a precision.
template <class Function>
decltype(auto) with_value(Precision precision, const Function& function) {
  return with_scalar(precision, [&]<class T>() {
    if constexpr (std::floating_point<T>) {
      return function.template operator()<T>();
    } else {
      return function.template operator()<Complex<typename T::value_type>>();
    }
  });
}

template <class T>
  requires std::is_arithmetic_v<T>
BASALT_INLINE T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

template <class Mask, class V>
BASALT_INLINE Complex<V> select(Mask condition, Complex<V> if_true, Complex<V> if_false) {
  return Complex<V>(select(condition, if_true.re, if_false.re), select(condition, if_true.im, if_false.im));
}

BASALT_INLINE bool any(bool condition) { return condition; }

template <std::floating_point T>
BASALT_INLINE T absolute(T x) {
  return std::fabs(x);
}

/// 1 / x, where both are normal numbers, or x is infinite.
template <std::floating_point T>
BASALT_INLINE T one_over(T x) {
#if defined(__CUDA_ARCH__) && defined(__CUDACC__)
  // Division would bring a branch for the other numbers into every elimination step.
  const T finite = isinf(x) ? T(0) : x;
  T guess;
  if constexpr (std::same_as<T, float>) {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
  } else {
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const T error = fma(-finite, guess, T(1));
    guess = fma(guess, fma(error, error, error), guess);
  }
  return fma(guess, fma(-finite, guess, T(1)), guess);
#else
  return T(1) / x;
#endif
}

template <std::floating_point T>
BASALT_INLINE T square_root(T x) {
  return std::sqrt(x);
}

template <std::floating_point T>
BASALT_INLINE T logarithm(T x) {
#if defined(__NVPTX__) && !defined(__CUDACC__)
  return static_cast<T>(__nv_log(x));
#elif defined(__AMDGCN__) && !defined(__HIP__)
  return static_cast<T>(__ocml_log_f64(x));
#else
  return std::log(x);
#endif
}

template <class V>
BASALT_INLINE RealOf<V> real(V x) {
  if constexpr (is_complex<V>) {
    return x.re;
  } else {
    return x;
  }
}

template <class V>
BASALT_INLINE RealOf<V> imaginary(V x) {
  if constexpr (is_complex<V>) {
    return x.im;
  } else {
    return V(0);
  }
}

template <class V>
BASALT_INLINE RealOf<V> squared_modulus(V x) {
  if constexpr (is_complex<V>) {
    return x.re * x.re + x.im * x.im;
  } else {
    return x * x;
  }
}

/// |re| + |im|, the size by which LAPACK chooses pivots.
template <class V>
BASALT_INLINE RealOf<V> magnitude(V x) {
  if constexpr (is_complex<V>) {
    return absolute(x.re) + absolute(x.im);
  } else {
    return absolute(x);
  }
}

template <class V>
BASALT_INLINE auto is_zero(V x) {
  return magnitude(x) == RealOf<V>(0);
}

template <class V>
BASALT_INLINE V conjugate_if(bool conjugate, V x) {
  if constexpr (is_complex<V>) {
    return V(x.re, conjugate ? -x.im : x.im);
  } else {
    return x;
  }
}

/// c - a * b, in the form that compiles to fused multiply-adds alone.
template <class V>
BASALT_INLINE V minus_product(V c, V a, V b) {
  if constexpr (is_complex<V>) {
    return V(c.re - a.re * b.re + a.im * b.im, c.im - a.re * b.im - a.im * b.re);
  } else {
    return c - a * b;
  }
}

template <class V>
BASALT_INLINE V zero() {
  return V(RealOf<V>(0));
}

template <class V>
BASALT_INLINE V not_a_number() {
  const RealOf<V> nan(std::numeric_limits<LaneOf<V>>::quiet_NaN());
  if constexpr (is_complex<V>) {
    return V(nan, nan);
  } else {
    return nan;
  }
}

}  // namespace BASALT_TARGET
}  // namespace basalt
