// The innermost kernel of every product: a tile of C that stays in registers while its sums are formed.
#pragma once

#include "cpu/simd/interleaved.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Memory that a tile fetches while it computes: a line for each term of its sums, `pace` bytes apart.
struct Fetch {
  const char* next = nullptr;
  Index pace = 0;
};

/// C = alpha A B + beta C, where the columns of A and of C are contiguous. Steps count entries.
template <class T>
struct Tile {
  Index depth = 0;
  Index a_step = 0;
  Index b_row_step = 0;
  Index b_column_step = 0;
  Index c_step = 0;
  /// The rows of the last pack.
  int last_rows = entries_per_pack<T>;
  bool conjugate_a = false;
  bool conjugate_b = false;
  T alpha = zero<T>();
  T beta = zero<T>();
  /// Advanced by the kernel.
  std::array<Fetch, 3> fetches{};
};

template <class T>
using TileKernel = void (*)(Tile<T>& tile, const T* a, const T* b, T* c);

inline constexpr int most_tile_packs = vector_registers / 8;

/// Three quarters of the registers hold sums. A complex column needs two sets.
template <class T>
constexpr int most_tile_columns(int packs) {
  return (packs == most_tile_packs ? 6 : 8) / parts_of<T>;
}

template <class T>
struct TileKernels {
  using Row = std::array<TileKernel<T>, static_cast<std::size_t>(most_tile_columns<T>(1))>;
  static const std::array<Row, most_tile_packs> table;
};

template <class T>
BASALT_INLINE TileKernel<T> tile_kernel(Index packs, Index columns) {
  return TileKernels<T>::table[packs - 1][columns - 1];
}

/// The packs in each of the fewest and most equal tiles that cover so many rows.
template <class T>
int tile_packs(Index rows) {
  const Index packs = divide_up(rows, entries_per_pack<T>);
  return static_cast<int>(divide_up(packs, divide_up(packs, most_tile_packs)));
}

extern template struct TileKernels<float>;
extern template struct TileKernels<double>;
extern template struct TileKernels<Complex<float>>;
extern template struct TileKernels<Complex<double>>;

}  // namespace BASALT_TARGET
}  // namespace basalt
