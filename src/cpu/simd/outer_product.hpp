// The update of rank one, for ger, elimination and reflectors.
#pragma once

#include "cpu/simd/interleaved.hpp"
#include "cpu/simd/register_blocks.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T, int Columns, class Factor, class Meanwhile>
BASALT_INLINE void add_to_columns(const T* x, Index rows, const Factor& factor, T* c, Index ld,
                                  const Meanwhile& meanwhile) {
  constexpr Index pack = entries_per_pack<T>;
  const auto factors = block_of(Fixed<Columns>(), factor);
  const auto sums_at = [&](Index i, auto range) BASALT_INLINE_LAMBDA {
    const Entries<T> of_x = load_entries(x + i, range);
    std::array<Entries<T>, Columns> sums;
    BASALT_UNROLL
    for (int j = 0; j < Columns; ++j)
      sums[j] = plus_product(load_entries(c + j * ld + i, range), factors[j], of_x);
    return sums;
  };
  const auto store = [&](const auto& sums, Index i, auto range) BASALT_INLINE_LAMBDA {
    meanwhile(c, i, Fixed<Columns>());
    BASALT_UNROLL
    for (int j = 0; j < Columns; ++j) store_entries(sums[j], c + j * ld + i, range);
  };
  if (rows < pack) return store(sums_at(0, entry_range<T>(0, rows)), 0, entry_range<T>(0, rows));
  // Masked stores are slow, so the last pack overlaps the one before. Both start from the old entries.
  const auto last = sums_at(rows - pack, AllLanes());
  for (Index i = 0; i < rows - pack; i += pack) store(sums_at(i, AllLanes()), i, AllLanes());
  store(last, rows - pack, AllLanes());
}

/// Adds x `factor(j)` to each column j of C. It goes down a few columns at a time, and calls
/// `meanwhile(first_of_them, row, how_many)` for each pack.
template <class T, class Factor, class Meanwhile>
BASALT_INLINE void add_outer_product(const T* x, Index rows, const Factor& factor, Index columns, T* c,
                                     Index ld, const Meanwhile& meanwhile) {
  constexpr int at_once = is_complex<T> && vector_registers < 32 ? 3 : 4;
  for_each_block<at_once>(columns, [&](Index left, auto size) BASALT_INLINE_LAMBDA {
    add_to_columns<T, size>(
        x, rows, [&](int j) BASALT_INLINE_LAMBDA { return factor(left + j); }, c + left * ld, ld, meanwhile);
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
