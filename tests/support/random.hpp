#pragma once

#include <cstdint>
#include <iterator>
#include <random>

#include "support/matrix.hpp"

namespace basalt::test {

/// Seeded numbers of one precision.
class Random {
 public:
  Random(Precision precision, std::uint32_t seed)
      : precision_(precision), is_complex_(Arithmetic(precision).is_complex), engine_(seed) {}

  [[nodiscard]] Precision precision() const { return precision_; }

  Index integer(Index least, Index most) { return std::uniform_int_distribution(least, most)(engine_); }
  double real(double least, double most) { return std::uniform_real_distribution(least, most)(engine_); }

  /// Each part lies between -1 and 1.
  Number number() { return rounded(precision_, {real(-1, 1), is_complex_ ? real(-1, 1) : 0}); }

  /// 1 or -1, or in a complex precision also i or -i.
  Number unit() {
    const double sign = integer(0, 1) == 0 ? 1 : -1;
    return is_complex_ && integer(0, 1) == 0 ? Number(0, sign) : Number(sign);
  }

  Matrix matrix(Index rows, Index columns) {
    Matrix result(rows, columns);
    for (Number& entry : result.entries()) entry = number();
    return result;
  }

  template <class Choices>
  auto pick(const Choices& choices) {
    return std::data(choices)[integer(0, std::ssize(choices) - 1)];
  }

 private:
  Precision precision_;
  bool is_complex_;
  std::mt19937_64 engine_;
};

}  // namespace basalt::test
