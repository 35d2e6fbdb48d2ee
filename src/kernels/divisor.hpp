#pragma once

#include <limits>

#include "kernels/value.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
constexpr T power_of_two(int exponent) {
  T power = 1;
  for (int i = 0; i < exponent; ++i) power *= 2;
  for (int i = 0; i > exponent; --i) power /= 2;
  return power;
}

/// Divides by multiplying with a reciprocal, yet is right for subnormal and huge divisors too: these are
/// first scaled by a power of two. A zero divisor acts as 1, which keeps a singular matrix's factors finite.
template <class V>
struct Divisor {
  using Real = RealOf<V>;
  using Lane = LaneOf<V>;

  Real scale;
  V reciprocal;

  /// The quickest form: its test for unusual divisors does not delay the reciprocal.
  static BASALT_INLINE Divisor of(V divisor) {
    Divisor result = plain(divisor);
    if (any(is_unusual(divisor))) [[unlikely]]
      result = result.mended(divisor);
    return result;
  }

  /// Right unless the divisor `is_unusual`.
  static BASALT_INLINE Divisor plain(V divisor) { return {Real(1), plain_reciprocal(divisor)}; }

  static BASALT_INLINE auto is_unusual(V divisor) {
    const Real size = magnitude(divisor);
    return size < Real(is_complex<V> ? least_to_square : least) ||
           size > Real(is_complex<V> ? most_to_square : most);
  }

  /// Puts `plain(divisor)` right. Usual lanes keep their bits, whatever their neighbours hold.
  [[nodiscard]] BASALT_INLINE Divisor mended(V divisor) const {
    const Divisor careful = without_branch(divisor);
    return {careful.scale, select(is_unusual(divisor), careful.reciprocal, reciprocal)};
  }

  /// The form that lets a compiler overlap several divisors.
  static BASALT_INLINE Divisor without_branch(V divisor) {
    const Real scale = scale_into(magnitude(divisor), least, most, lift, drop);
    const V scaled = select(is_zero(divisor), V(Real(1)), divisor * scale);
    if constexpr (is_complex<V>) {
      const Real again =
          scale_into(magnitude(scaled), least_to_square, most_to_square, lift_to_square, drop_to_square);
      return {scale, plain_reciprocal(scaled * again) * again};
    } else {
      return {scale, plain_reciprocal(scaled)};
    }
  }

  [[nodiscard]] BASALT_INLINE V divide(V dividend) const { return dividend * scale * reciprocal; }

 private:
  static constexpr int range = std::numeric_limits<Lane>::max_exponent;
  static constexpr Lane least = power_of_two<Lane>(4 - range);
  static constexpr Lane most = power_of_two<Lane>(range - 4);
  static constexpr Lane lift = power_of_two<Lane>(std::numeric_limits<Lane>::digits + 4);
  static constexpr Lane drop = power_of_two<Lane>(-8);
  // A complex reciprocal squares its argument, which halves the usable range of exponents.
  static constexpr Lane least_to_square = power_of_two<Lane>(-range * 2 / 5);
  static constexpr Lane most_to_square = power_of_two<Lane>(range * 2 / 5);
  static constexpr Lane lift_to_square = power_of_two<Lane>(range * 3 / 5);
  static constexpr Lane drop_to_square = power_of_two<Lane>(-range * 3 / 5);

  static BASALT_INLINE Real scale_into(Real size, Lane low, Lane high, Lane up, Lane down) {
    return select(size < Real(low) && size > Real(0), Real(up),
                  select(size > Real(high), Real(down), Real(1)));
  }

  static BASALT_INLINE V plain_reciprocal(V x) {
    if constexpr (is_complex<V>) {
      return conjugate_if(true, x) * one_over(squared_modulus(x));
    } else {
      return one_over(x);
    }
  }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
