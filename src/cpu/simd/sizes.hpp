// Lets one text serve small sizes, unrolled and in registers, and all others as loops.
#pragma once

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "core/portable.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <int Size>
using Fixed = std::integral_constant<int, Size>;

template <class Int>
constexpr Int divide_up(Int size, std::type_identity_t<Int> unit) {
  return (size + unit - 1) / unit;
}

template <class Int>
constexpr Int round_up(Int size, std::type_identity_t<Int> unit) {
  return divide_up(size, unit) * unit;
}

template <int Least, class Function, int... Extra>
BASALT_INLINE void with_size_among(int size, const Function& function,
                                   std::integer_sequence<int, Extra...> /*sizes*/) {
  if (!((size == Least + Extra && (function(Fixed<Least + Extra>()), true)) || ...)) function(size);
}

/// Calls `function` with `Fixed<size>` if `size` is from `Least` to `Most`, and otherwise with the int.
template <int Least, int Most, class Function>
BASALT_INLINE void with_size(int size, const Function& function) {
#ifdef BASALT_MINIMAL_KERNELS
  with_size_among<2>(size, function, std::make_integer_sequence<int, Least <= 2 && 2 <= Most ? 1 : 0>());
#else
  with_size_among<Least>(size, function, std::make_integer_sequence<int, std::max(Most - Least + 1, 0)>());
#endif
}

/// Calls `function(i)` for each i below `size`.
template <int Size, class Function>
BASALT_INLINE void repeat(Fixed<Size> /*size*/, const Function& function) {
  BASALT_UNROLL
  for (int i = 0; i < Size; ++i) function(i);
}

template <class Function>
BASALT_INLINE void repeat(int size, const Function& function) {
  BASALT_NO_UNROLL
  for (int i = 0; i < size; ++i) function(i);
}

/// Values that will be read many times: a copy that can stay in registers if the size is fixed.
template <class V, int Size>
BASALT_INLINE auto held(const V* values, Fixed<Size> size) {
  std::array<V, static_cast<std::size_t>(Size > 0 ? Size : 1)> copy;
  repeat(size, [&](int i) BASALT_INLINE_LAMBDA { copy[i] = values[i]; });
  return copy;
}

template <class V>
BASALT_INLINE const V* held(const V* values, int /*size*/) {
  return values;
}

}  // namespace BASALT_TARGET
}  // namespace basalt
