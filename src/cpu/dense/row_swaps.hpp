#pragma once

#include "cpu/simd/interleaved.hpp"
#include "cpu/simd/register_blocks.hpp"
#include "kernels/dense_steps.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Makes swaps `first` to `end` in some columns of a matrix with m rows.
template <class T>
[[gnu::noinline]] void exchange_rows(const OperandView<T>& matrix, Index m, Index columns,
                                     const Pivot* pivots, Index first, Index end, bool backwards = false) {
  const OperandView<T> b = matrix;
  const auto for_each_swap = [&](const auto& swap) BASALT_INLINE_LAMBDA {
    const Index step = backwards ? -1 : 1;
    for (Index j = backwards ? end - 1 : first, left = end - first; left > 0; j += step, --left)
      swap(j, partner_of(pivots, j, m));
  };
  if (b.row_step != 1) {
    for_each_swap([&](Index j, Index partner) BASALT_INLINE_LAMBDA {
      for_each_pack<T>(columns, [&](Index c, auto range) BASALT_INLINE_LAMBDA {
        const Entries<T> own = load_entries(&b.stored(j, c), range);
        store_entries(load_entries(&b.stored(partner, c), range), &b.stored(j, c), range);
        store_entries(own, &b.stored(partner, c), range);
      });
    });
    return;
  }
  for_each_block<4>(columns, [&](Index left, auto size) BASALT_INLINE_LAMBDA {
    const MatrixView<T> some{&b.stored(0, left), b.column_step};
    for_each_swap([&](Index j, Index partner) BASALT_INLINE_LAMBDA {
      repeat(size, [&](int c) BASALT_INLINE_LAMBDA { exchange(some(j, c), some(partner, c)); });
    });
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
