// LAPACK's elementary reflector H = I - tau v v^H, for which H^H (alpha, x) = (beta, 0) with a real beta.
#pragma once

#include "kernels/divisor.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Keeps sums of squares in range. They are first summed as they come; only if that sum `is_unusual` are they
/// summed again, from entries multiplied by `scale_for` it.
template <class Real>
struct SquaresScale {
  static BASALT_INLINE auto is_unusual(Real squares) { return squares < Real(least) || squares > Real(most); }

  static BASALT_INLINE Real scale_for(Real squares) {
    return select(squares < Real(least), Real(lift), select(squares > Real(most), Real(drop), Real(1)));
  }

 private:
  using Lane = LaneOf<Real>;
  static constexpr int range = std::numeric_limits<Lane>::max_exponent;
  static constexpr Lane least = power_of_two<Lane>(-range * 3 / 5);
  static constexpr Lane most = power_of_two<Lane>(range * 3 / 4);
  static constexpr Lane lift = power_of_two<Lane>(range * 11 / 16);
  static constexpr Lane drop = power_of_two<Lane>(-range * 11 / 16);
};

template <class V>
struct Householder {
  using Real = RealOf<V>;

  V beta;
  V tau;
  /// Turns x into v, below its leading 1.
  Divisor<V> divisor;

  /// `squares_of_x(scale)` sums |scale x(i)|^2, and `tail` is that for a scale of 1. `in_any_lane` widens a
  /// condition to all that must call alike.
  template <class Squares, class InAnyLane>
  static BASALT_INLINE Householder of(V alpha, Real tail, const Squares& squares_of_x,
                                      const InAnyLane& in_any_lane) {
    const Real squares = squared_modulus(alpha) + tail;
    const auto is_unusual = SquaresScale<Real>::is_unusual(squares);
    Real scale(1);
    Real inverse_scale(1);
    if (in_any_lane(is_unusual)) [[unlikely]] {
      scale = SquaresScale<Real>::scale_for(squares);
      inverse_scale = Real(1) / scale;
      tail = select(is_unusual, squares_of_x(scale), tail);
    }
    // One call for both cases: two copies may fuse products differently, and a neighbour would show in the
    // bits.
    return rescaled(alpha, tail, scale, inverse_scale);
  }

  template <class Squares>
  static BASALT_INLINE Householder of(V alpha, const Squares& squares_of_x) {
    return of(alpha, squares_of_x(Real(1)), squares_of_x,
              [](const auto& condition) { return any(condition); });
  }

 private:
  static BASALT_INLINE Householder rescaled(V given, Real tail, Real scale, Real inverse_scale) {
    const V alpha = given * scale;
    const auto is_identity = tail + absolute(imaginary(alpha)) == Real(0);
    const Real norm = select(is_identity, Real(1), square_root(squared_modulus(alpha) + tail));
    const Real beta = select(real(alpha) < Real(0), norm, Real(0) - norm);
    const V difference = alpha - V(beta);
    return {select(is_identity, given, V(beta * inverse_scale)),
            select(is_identity, zero<V>(), difference * (Real(0) - one_over(beta))),
            {scale, select(is_identity, zero<V>(), Divisor<V>::plain(difference).reciprocal)}};
  }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
