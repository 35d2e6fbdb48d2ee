// Arithmetic for checking results, in which no NaN is lost.
#pragma once

#include <basalt/types.hpp>

#include <cmath>
#include <complex>
#include <limits>
#include <type_traits>

namespace basalt::bench {

/// Errors are computed in double precision.
template <Scalar T>
using Wide = std::conditional_t<std::is_floating_point_v<T>, double, std::complex<double>>;

/// The error of a result that cannot be measured, such as factors with a pivot out of range.
inline constexpr double invalid_result = std::numeric_limits<double>::quiet_NaN();

/// The larger number, or NaN if either is.
inline double larger(double a, double b) { return b > a || std::isnan(b) ? b : a; }

inline double magnitude(double x) { return std::abs(x); }
inline double magnitude(std::complex<double> x) { return std::abs(x.real()) + std::abs(x.imag()); }

inline double conjugate(double x) { return x; }
inline std::complex<double> conjugate(std::complex<double> x) { return std::conj(x); }

}  // namespace basalt::bench
