// The SIMD side of kernels/value.hpp, and the only file that names the SIMD library.
#pragma once

#include <bit>
#include <cstdint>
#include <experimental/simd>
#include <utility>

#include "kernels/value.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The compiler's own vector type, which shuffles, conversions and intrinsics take.
template <class Element, int Lanes>
struct RawVector {
  using Type [[gnu::vector_size(Lanes * sizeof(Element))]] = Element;
};

/// A truth value a lane.
template <std::floating_point Real>
struct PackMask {
  std::experimental::native_simd_mask<Real> simd;

  friend BASALT_INLINE PackMask operator&&(PackMask a, PackMask b) { return {a.simd && b.simd}; }
  friend BASALT_INLINE PackMask operator||(PackMask a, PackMask b) { return {a.simd || b.simd}; }
  friend BASALT_INLINE bool any(PackMask mask) { return any_of(mask.simd); }
  /// Lane i as bit i.
  friend BASALT_INLINE std::uint64_t to_bits(PackMask mask) { return mask.simd.__to_bitset().to_ullong(); }
};

/// The target's widest vector of floats or doubles.
template <std::floating_point Real>
class Pack {
  using Simd = std::experimental::native_simd<Real>;
  using Mask = PackMask<Real>;

 public:
  static constexpr int lanes = Simd::size();
  using Raw = typename RawVector<Real, lanes>::Type;

  Pack() = default;
  BASALT_INLINE explicit Pack(Real everywhere) : simd_(everywhere) {}

  static BASALT_INLINE Pack load(const Real* from) {
    return of(Simd(from, std::experimental::element_aligned));
  }
  BASALT_INLINE void store(Real* to) const { simd_.copy_to(to, std::experimental::element_aligned); }

  static BASALT_INLINE Pack from_raw(Raw raw) { return of(Simd(raw)); }
  [[nodiscard]] BASALT_INLINE Raw raw() const { return std::bit_cast<Raw>(simd_); }

  /// 0, 1, 2, ...
  static BASALT_INLINE Pack lane_numbers() {
    return of(Simd([](auto lane) { return static_cast<Real>(lane()); }));
  }
  [[nodiscard]] BASALT_INLINE Real first() const { return simd_[0]; }

  friend BASALT_INLINE Pack operator-(Pack a) { return of(-a.simd_); }
  friend BASALT_INLINE Pack operator+(Pack a, Pack b) { return of(a.simd_ + b.simd_); }
  friend BASALT_INLINE Pack operator-(Pack a, Pack b) { return of(a.simd_ - b.simd_); }
  friend BASALT_INLINE Pack operator*(Pack a, Pack b) { return of(a.simd_ * b.simd_); }
  friend BASALT_INLINE Pack operator/(Pack a, Pack b) { return of(a.simd_ / b.simd_); }
  friend BASALT_INLINE Pack square_root(Pack a) { return of(sqrt(a.simd_)); }
  friend BASALT_INLINE Pack one_over(Pack a) { return of(Simd(1) / a.simd_); }
  friend BASALT_INLINE Pack absolute(Pack a) { return of(abs(a.simd_)); }

  friend BASALT_INLINE Mask operator==(Pack a, Pack b) { return {a.simd_ == b.simd_}; }
  friend BASALT_INLINE Mask operator<(Pack a, Pack b) { return {a.simd_ < b.simd_}; }
  friend BASALT_INLINE Mask operator>(Pack a, Pack b) { return {a.simd_ > b.simd_}; }

  friend BASALT_INLINE Pack select(Mask condition, Pack if_true, Pack if_false) {
    where(condition.simd, if_false.simd_) = if_true.simd_;
    return if_false;
  }

 private:
  static BASALT_INLINE Pack of(Simd simd) {
    Pack pack;
    pack.simd_ = simd;
    return pack;
  }

  Simd simd_;
};

template <class Scalar>
struct ValueTraits<Pack<Scalar>> {
  using Real = Pack<Scalar>;
  using Lane = Scalar;
  /// Counts share the values' type, so that comparing them gives masks of the right width.
  using Count = Pack<Scalar>;
};

/// The pack of a real or complex scalar. Real and imaginary parts lie in vectors of their own.
template <class T>
using PackOf = std::conditional_t<is_complex<T>, Complex<Pack<LaneOf<T>>>, Pack<LaneOf<T>>>;

template <class T>
inline constexpr int lanes_of = Pack<LaneOf<T>>::lanes;

/// How many reals make a value.
template <class T>
inline constexpr int parts_of = is_complex<T> ? 2 : 1;

inline constexpr int vector_registers = sizeof(Pack<float>) == 64 ? 32 : 16;

/// `x` as a V: in every lane, if V is a pack and `x` a scalar.
template <class V, class T>
BASALT_INLINE V spread(const T& x) {
  if constexpr (is_complex<V>) {
    return V(RealOf<V>(x.re), RealOf<V>(x.im));
  } else {
    return V(x);
  }
}

/// An array of real or complex values, as its real parts.
template <class V>
BASALT_INLINE auto* as_reals(V* values) {
  using Real = RealOf<std::remove_const_t<V>>;
  return reinterpret_cast<std::conditional_t<std::is_const_v<V>, const Real, Real>*>(values);
}

/// Entry `i` of a vector that is kept as consecutive packs.
template <class Real>
BASALT_INLINE Real entry_of(const Pack<Real>* packs, Index i) {
  return reinterpret_cast<const Real*>(packs)[i];
}

template <class Real>
BASALT_INLINE Complex<Real> entry_of(const Complex<Pack<Real>>* packs, Index i) {
  constexpr int lanes = lanes_of<Real>;
  const Index at = i + (i & -lanes);
  return Complex<Real>(entry_of(as_reals(packs), at), entry_of(as_reals(packs), at + lanes));
}

template <class Real>
BASALT_INLINE void set_lane(Pack<Real>& pack, int lane, Real value) {
  reinterpret_cast<Real*>(&pack)[lane] = value;
}

template <class Real>
BASALT_INLINE void set_lane(Complex<Pack<Real>>& pack, int lane, Complex<Real> value) {
  set_lane(pack.re, lane, value.re);
  set_lane(pack.im, lane, value.im);
}

}  // namespace BASALT_TARGET
}  // namespace basalt
