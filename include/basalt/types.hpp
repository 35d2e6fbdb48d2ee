#pragma once

#include <complex>
#include <concepts>
#include <cstdint>

namespace basalt {

using Index = std::int64_t;
/// A 1-based row number, as in LAPACK's ipiv.
using Pivot = std::int32_t;
/// One member's outcome, as in LAPACK's info.
using Info = std::int32_t;

/// A solve's `info` for a member whose pivots no factorisation can have written.
inline constexpr Info bad_pivots = -8;

enum class Op : char { NoTrans = 'N', Trans = 'T', ConjTrans = 'C' };
enum class Side : char { Left = 'L', Right = 'R' };
enum class Uplo : char { Lower = 'L', Upper = 'U' };
enum class Diag : char { NonUnit = 'N', Unit = 'U' };

/// The four scalar types, by their BLAS letters.
enum class Precision : char { S = 's', D = 'd', C = 'c', Z = 'z' };

/// Routines do not name this in their template heads: only some compilers put constraints into symbols, and a
/// library from one must link with callers from another.
template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, std::complex<float>> ||
                 std::same_as<T, std::complex<double>>;

namespace detail {
template <class T>
struct RealPartOf {
  using Type = decltype(std::real(T()));
};
}  // namespace detail

/// float or double.
template <Scalar T>
using RealPart = typename detail::RealPartOf<T>::Type;

template <Scalar T>
inline constexpr Precision precision_of = std::same_as<T, float>                 ? Precision::S
                                          : std::same_as<T, double>              ? Precision::D
                                          : std::same_as<T, std::complex<float>> ? Precision::C
                                                                                 : Precision::Z;

/// Calls `function.operator()<T>()` with the scalar type of a precision known only at run time.
template <class Function>
decltype(auto) with_scalar(Precision precision, const Function& function) {
  if (precision == Precision::S) return function.template operator()<float>();
  if (precision == Precision::D) return function.template operator()<double>();
  if (precision == Precision::C) return function.template operator()<std::complex<float>>();
  return function.template operator()<std::complex<double>>();
}

}  // namespace basalt
