#include "support/matrix.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace basalt::test {
namespace {

template <class T>
T narrowed(Number x) {
  if constexpr (std::floating_point<T>) {
    return static_cast<T>(x.real());
  } else {
    return T(x);
  }
}

bool same_bits(double x, double y) {
  return std::bit_cast<std::uint64_t>(x) == std::bit_cast<std::uint64_t>(y) ||
         (std::isnan(x) && std::isnan(y));
}

}  // namespace

Arithmetic::Arithmetic(Precision precision) {
  with_scalar(precision, [this]<class T>() {
    using Limits = std::numeric_limits<decltype(std::real(T()))>;
    is_complex = !std::floating_point<T>;
    element_bytes = sizeof(T);
    epsilon = Limits::epsilon();
    digits = Limits::digits;
    min_exponent = Limits::min_exponent;
    max_exponent = Limits::max_exponent;
  });
}

Number rounded(Precision precision, Number x) {
  return with_scalar(precision, [x]<class T>() { return Number(narrowed<T>(x)); });
}

bool identical(Number x, Number y) { return same_bits(x.real(), y.real()) && same_bits(x.imag(), y.imag()); }

bool identical(const Matrix& x, const Matrix& y) {
  return std::ranges::equal(x.entries(), y.entries(), [](Number a, Number b) { return identical(a, b); });
}

Matrix transposed(const Matrix& a, bool conjugate) {
  Matrix result(a.columns(), a.rows());
  for (Index j = 0; j < a.columns(); ++j) {
    for (Index i = 0; i < a.rows(); ++i) result(j, i) = conjugate ? std::conj(a(i, j)) : a(i, j);
  }
  return result;
}

void Matrix::scale(int exponent) {
  for (Number& x : entries()) x = {std::ldexp(x.real(), exponent), std::ldexp(x.imag(), exponent)};
}

Bytes Matrix::encode(Precision precision) const {
  return with_scalar(precision, [this]<class T>() {
    Bytes bytes(entries().size() * sizeof(T));
    std::ranges::transform(entries(), reinterpret_cast<T*>(bytes.data()), narrowed<T>);
    return bytes;
  });
}

void Matrix::decode(Precision precision, std::span<const std::byte> bytes) {
  with_scalar(precision, [&]<class T>() {
    std::copy_n(reinterpret_cast<const T*>(bytes.data()), entries().size(), entries_.begin());
  });
}

}  // namespace basalt::test
