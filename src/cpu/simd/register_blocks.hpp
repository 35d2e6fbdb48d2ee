// Cuts a run-time size into blocks whose sizes are fixed, so that their values stay in registers.
#pragma once

#include <basalt/types.hpp>

#include "cpu/simd/sizes.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class Function, int... Less>
BASALT_INLINE void with_block_among(Index size, const Function& function,
                                    std::integer_sequence<int, Less...> /*sizes*/) {
  static_cast<void>(((size == Less + 1 && (function(Fixed<Less + 1>()), true)) || ...));
}

/// Calls `function(first, Fixed<size>)` for consecutive blocks of at most `Most` that cover `count`.
template <int Most, class Function>
BASALT_INLINE void for_each_block(Index count, const Function& function) {
#ifdef BASALT_MINIMAL_KERNELS
  constexpr int most = 2;
#else
  constexpr int most = Most;
#endif
  Index first = 0;
  BASALT_NO_UNROLL
  for (; first + most <= count; first += most) function(first, Fixed<most>());
  with_block_among(
      count - first, [&](auto size) BASALT_INLINE_LAMBDA { function(first, size); },
      std::make_integer_sequence<int, most - 1>());
}

template <int Size, class Function>
BASALT_INLINE auto block_of(Fixed<Size> size, const Function& value_at) {
  std::array<std::remove_cvref_t<decltype(value_at(0))>, static_cast<std::size_t>(Size)> block;
  repeat(size, [&](int i) BASALT_INLINE_LAMBDA { block[i] = value_at(i); });
  return block;
}

}  // namespace BASALT_TARGET
}  // namespace basalt
