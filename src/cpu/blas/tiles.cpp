#include "cpu/blas/tiles.hpp"

#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// A complex tile sums A's products with B's real and with its imaginary parts apart, so that the loop is
/// that of a real tile of twice the width, and conjugation is only a matter of signs at the end.
template <class T, int Packs, int Columns>
class TileSums {
  using Real = LaneOf<T>;
  static constexpr int side = entries_per_pack<T>;

 public:
  BASALT_INLINE TileSums() {
    for_each_sum([&](int part, int i, int j) BASALT_INLINE_LAMBDA { sums_[part][j][i] = Entries<T>(0); });
  }

  BASALT_INLINE void add(const TileSums& other) {
    for_each_sum([&](int part, int i, int j) BASALT_INLINE_LAMBDA {
      sums_[part][j][i] = sums_[part][j][i] + other.sums_[part][j][i];
    });
  }

  /// Adds the product of a column of A and a row of B.
  template <class Range>
  BASALT_INLINE void add(const T* a, const T* b, Index b_step, Range last) {
    Entries<T> column[Packs];
    BASALT_UNROLL
    for (int i = 0; i < Packs; ++i)
      column[i] = i < Packs - 1 ? load_entries(a + i * side) : load_entries(a + i * side, last);
    for_each_sum([&](int part, int i, int j) BASALT_INLINE_LAMBDA {
      sums_[part][j][i] = sums_[part][j][i] + column[i] * Entries<T>(as_reals(b + j * b_step)[part]);
    });
  }

  /// All loads come before the stores: one that overlapped a masked store would have to wait for it.
  template <class Range>
  BASALT_INLINE void finish(const Tile<T>& tile, T* c, Range last) {
    auto& sums = sums_[0];
    if constexpr (is_complex<T>) {
      const Real sign_a = tile.conjugate_a ? -1 : 1;
      const Real sign_b = tile.conjugate_b ? -1 : 1;
      const Entries<T> real_signs = alternating(Real(1), sign_a);
      const Entries<T> imaginary_signs = alternating(-sign_a * sign_b, sign_b);
      for_each([&](int i, int j) BASALT_INLINE_LAMBDA {
        sums[j][i] = sums[j][i] * real_signs + swap_parts(sums_[1][j][i]) * imaginary_signs;
      });
    }
    with_simplest(tile.alpha, [&](auto alpha) BASALT_INLINE_LAMBDA {
      for_each([&](int i, int j) BASALT_INLINE_LAMBDA { sums[j][i] = times(alpha, sums[j][i]); });
    });
    const Index step = tile.c_step;
    if (!is_zero(tile.beta)) {
      with_simplest(tile.beta, [&](auto beta) BASALT_INLINE_LAMBDA {
        for_each([&](int i, int j) BASALT_INLINE_LAMBDA {
          const T* from = c + j * step + i * side;
          sums[j][i] =
              sums[j][i] + times(beta, i < Packs - 1 ? load_entries(from) : load_entries(from, last));
        });
      });
    }
    for_each([&](int i, int j) BASALT_INLINE_LAMBDA {
      T* to = c + j * step + i * side;
      i < Packs - 1 ? store_entries(sums[j][i], to) : store_entries(sums[j][i], to, last);
    });
  }

 private:
  template <class Function>
  static BASALT_INLINE void for_each(const Function& function) {
    BASALT_UNROLL
    for (int at = 0; at < Packs * Columns; ++at) function(at % Packs, at / Packs);
  }

  template <class Function>
  static BASALT_INLINE void for_each_sum(const Function& function) {
    BASALT_UNROLL
    for (int at = 0; at < Packs * parts_of<T> * Columns; ++at) {
      function(at / Packs % parts_of<T>, at % Packs, at / Packs / parts_of<T>);
    }
  }

  Entries<T> sums_[parts_of<T>][Columns][Packs];
};

template <class T, int Packs, int Columns, class Range>
BASALT_INLINE void multiply(Tile<T>& tile, const T* a, const T* b, T* c, Range last) {
  // A narrow tile takes its terms in turns, or each would wait for the one before.
  constexpr int turns = std::max(4 / (Packs * Columns * parts_of<T>), 1);
  TileSums<T, Packs, Columns> sums[turns];
  const Index a_step = tile.a_step;
  const Index b_row_step = tile.b_row_step;
  const Index b_column_step = tile.b_column_step;
  std::array fetches = tile.fetches;
  const auto add_products = [&](int turn) BASALT_INLINE_LAMBDA {
    sums[turn].add(std::exchange(a, a + a_step), std::exchange(b, b + b_row_step), b_column_step, last);
  };
  const auto add_term = [&](int turn) BASALT_INLINE_LAMBDA {
    BASALT_UNROLL
    for (Fetch& fetch : fetches) {
      // With one column, all but A is small.
      if (Columns > 1 || &fetch == fetches.data())
        prefetch_line(std::exchange(fetch.next, fetch.next + fetch.pace));
    }
    add_products(turn);
  };
  Index left = tile.depth;
  // Large members fetch nothing, and spend their time in the largest tile, whose loop has no slot to spare.
  if constexpr (Packs == most_tile_packs && Columns == most_tile_columns<T>(Packs)) {
    if (fetches[0].pace == 0 && fetches[1].pace == 0 && fetches[2].pace == 0) {
      BASALT_UNROLL_TWICE
      for (; left > 0; --left) add_products(0);
    }
  }
  BASALT_NO_UNROLL
  for (; left >= turns; left -= turns) repeat(Fixed<turns>(), add_term);
  if constexpr (turns > 1) {
    BASALT_NO_UNROLL
    for (; left > 0; --left) add_term(0);
    BASALT_UNROLL
    for (int turn = 1; turn < turns; ++turn) sums[0].add(sums[turn]);
  }
  BASALT_UNROLL
  for (std::size_t i = 0; i < fetches.size(); ++i) tile.fetches[i].next = fetches[i].next;
  sums[0].finish(tile, c, last);
}

template <class T, int Packs, int Columns>
void multiply_tile(Tile<T>& tile, const T* a, const T* b, T* c) {
  // Only AVX-512 has masks for free.
  if (vector_registers < 32 && tile.last_rows == entries_per_pack<T>) {
    multiply<T, Packs, Columns>(tile, a, b, c, AllLanes());
  } else {
    multiply<T, Packs, Columns>(tile, a, b, c, entry_range<T>(0, tile.last_rows));
  }
}

template <class T, int Packs, int... Column>
constexpr typename TileKernels<T>::Row kernels_of_height(std::integer_sequence<int, Column...> /*columns*/) {
  return {multiply_tile<T, Packs, Column + 1>...};
}

template <class T, int... Pack>
constexpr auto all_kernels(std::integer_sequence<int, Pack...> /*packs*/) {
  return std::array{
      kernels_of_height<T, Pack + 1>(std::make_integer_sequence<int, most_tile_columns<T>(Pack + 1)>())...};
}

}  // namespace

template <class T>
constinit const std::array<typename TileKernels<T>::Row, most_tile_packs> TileKernels<T>::table =
    all_kernels<T>(std::make_integer_sequence<int, most_tile_packs>());

template struct TileKernels<float>;
template struct TileKernels<double>;
template struct TileKernels<Complex<float>>;
template struct TileKernels<Complex<double>>;

}  // namespace BASALT_TARGET
}  // namespace basalt
