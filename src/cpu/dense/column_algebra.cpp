#include "cpu/dense/column_algebra.hpp"

#include "cpu/blas/blocks.hpp"
#include "cpu/simd/outer_product.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <int Lane>
struct Everywhere {
  static constexpr int source(int /*lane*/, int /*lanes*/) { return Lane; }
};

/// Takes entry `K` of each pack, times column K of L, from the entries below it.
template <int K, class T, std::size_t Size>
BASALT_INLINE void eliminate_from(MatrixView<T> l, Index order, std::array<Entries<T>, Size>& packs) {
  if constexpr (K + 1 < entries_per_pack<T>) {
    if (K + 1 >= order) return;
    const Entries<T> column = select(entries_from<T>(K + 1), load_entries(l.column(K)), Entries<T>(0));
    const Entries<T> turned = swap_parts(column) * alternating<LaneOf<T>>(-1, 1);
    repeat(Fixed<Size>(), [&](int j) BASALT_INLINE_LAMBDA {
      const Entries<T> x = packs[j];
      packs[j] = x - column * shuffle<Everywhere<K * parts_of<T>>>(x, x);
      if constexpr (is_complex<T>) packs[j] = packs[j] - turned * shuffle<Everywhere<2 * K + 1>>(x, x);
    });
    eliminate_from<K + 1>(l, order, packs);
  }
}

template <class T>
void solve_in_packs(MatrixView<T> l, MatrixView<T> b, Index order, Index columns) {
  constexpr Fixed<4> size;
  // A last block repeats its last column.
  for (Index left = 0; left < columns; left += size) {
    const auto at =
        block_of(size, [&](int j) BASALT_INLINE_LAMBDA { return b.column(std::min(left + j, columns - 1)); });
    auto packs = block_of(size, [&](int j) BASALT_INLINE_LAMBDA { return load_entries(at[j]); });
    eliminate_from<0>(l, order, packs);
    repeat(size, [&](int j) BASALT_INLINE_LAMBDA { store_entries(packs[j], at[j]); });
  }
}

/// A sum of products of entries, still spread over the lanes.
template <class T>
struct Products {
  Entries<T> straight;
  Entries<T> crossed;

  BASALT_INLINE void add(Entries<T> a, Entries<T> x) {
    straight = straight + a * x;
    if constexpr (is_complex<T>) crossed = crossed + a * swap_parts(x);
  }

  [[nodiscard]] BASALT_INLINE T sum() const {
    if constexpr (is_complex<T>) {
      const Entries<T> parts =
          shuffle<Zip<0, 1, 2>>(straight - swap_parts(straight), crossed + swap_parts(crossed));
      const auto sums = across_lanes<2>(parts, [](Entries<T> a, Entries<T> b) { return a + b; }).raw();
      return T(sums[0], sums[1]);
    } else {
      return sum_of_lanes(straight);
    }
  }
};

}  // namespace

/// A few rows of A stay in the first-level cache while B goes by.
template <class T>
void TileProducts<T>::multiply(LaneOf<T> alpha, MatrixView<T> a, const OperandView<T>& b, LaneOf<T> beta,
                               MatrixView<T> c, Index rows, Index columns, Index depth) {
  constexpr Index side = entries_per_pack<T>;
  constexpr int packs = std::min(most_tile_packs, 3);
  constexpr Index most_columns = most_tile_columns<T>(packs);
  constexpr Index most_depth = 128;
  tile_.a_step = a.ld;
  tile_.b_row_step = b.row_step;
  tile_.b_column_step = b.column_step;
  tile_.c_step = c.ld;
  tile_.conjugate_b = b.conjugate;
  tile_.alpha = T(alpha);
  for (Index term = 0; term < depth; term += tile_.depth) {
    tile_.depth = depth - term < 3 * most_depth / 2 ? depth - term : most_depth;
    tile_.beta = T(term == 0 ? beta : 1);
    for (Index top = 0, height = 0; top < rows; top += height) {
      const Index packs_left = divide_up(rows - top, side);
      // A tile of one pack would be slow.
      const Index tile_packs =
          packs > 2 && packs_left == packs + 1 ? packs - 1 : std::min<Index>(packs, packs_left);
      height = std::min(tile_packs * side, rows - top);
      tile_.last_rows = static_cast<int>(height - (tile_packs - 1) * side);
      for (Index left = 0, width = 0; left < columns; left += width) {
        const Index rest = columns - left;
        width = rest <= most_columns ? rest : std::min(most_columns, (rest + 1) / 2);
        tile_kernel<T>(tile_packs, width)(tile_, &a(top, term), &b.stored(term, left), &c(top, left));
      }
    }
  }
}

template <class T>
void TileProducts<T>::solve_unit_lower(MatrixView<T> l, MatrixView<T> b, Index order, Index columns) {
  if (order <= entries_per_pack<T>) {
    if (order > 1) solve_in_packs(l, b, order, columns);
    return;
  }
  const Index half = padded<T>(order / 2);
  solve_unit_lower(l, b, half, columns);
  subtract(part_of(l, half, 0), operand_of(b), part_of(b, half, 0), order - half, columns, half);
  solve_unit_lower(part_of(l, half, half), part_of(b, half, 0), order - half, columns);
}

template <class T>
void ColumnAlgebra<T>::stage(const OperandView<T>& from, MatrixView<T> to, Index rows, Index columns) {
  if (rows != padded<T>(rows)) {
    for (Index j = 0; j < columns; ++j) store_entries(Entries<T>(0), &to(pack_top<T>(rows), j));
  }
  move_block(from, operand_of(to), rows, columns);
}

template <class T>
void ColumnAlgebra<T>::combine(T* y, MatrixView<T> a, const OperandView<T>& x, Index rows, Index depth,
                               Divisor<T> divisor) {
  constexpr Index side = entries_per_pack<T>;
  const OperandView<T> factors = x;
  const auto combine_packs = [&](Index top, auto size, auto range) BASALT_INLINE_LAMBDA {
    auto sums =
        block_of(size, [&](int i) BASALT_INLINE_LAMBDA { return load_entries(y + top + i * side, range); });
    for (Index q = 0; q < depth; ++q) {
      const T factor = factors(q, 0) * LaneOf<T>(-1);
      repeat(size, [&](int i) BASALT_INLINE_LAMBDA {
        sums[i] = plus_product(sums[i], factor, load_entries(&a(top + i * side, q), range));
      });
    }
    repeat(size, [&](int i) BASALT_INLINE_LAMBDA {
      store_entries(divided(sums[i], divisor), y + top + i * side, range);
    });
  };
  for_each_block<4>(rows / side, [&](Index first, auto size)
                                     BASALT_INLINE_LAMBDA { combine_packs(first * side, size, AllLanes()); });
  if (rows % side != 0) combine_packs(pack_top<T>(rows), Fixed<1>(), entry_range<T>(0, rows % side));
}

template <class T>
void ColumnAlgebra<T>::dots(MatrixView<T> a, const T* x, bool conjugates, Index rows, Index columns,
                            T* sums) {
  if (rows > longest_running_sum) {
    const Index half = padded<T>(rows / 2);
    dots(a, x, conjugates, half, columns, sums);
    for (Index left = 0; left < columns; left += 4) {
      const Index count = std::min<Index>(4, columns - left);
      std::array<T, 4> rest;
      dots(part_of(a, half, left), x + half, conjugates, rows - half, count, rest.data());
      for (Index j = 0; j < count; ++j) sums[left + j] = sums[left + j] + rest[j];
    }
    return;
  }
  const Conjugator<T> conjugator(conjugates);
  for_each_block<4>(columns, [&](Index left, auto size) BASALT_INLINE_LAMBDA {
    auto products = block_of(
        size, [](int /*j*/) BASALT_INLINE_LAMBDA { return Products<T>{Entries<T>(0), Entries<T>(0)}; });
    for_each_pack<T>(rows, [&](Index i, auto range) BASALT_INLINE_LAMBDA {
      const Entries<T> factors = conjugator(load_entries(x + i, range));
      repeat(size, [&](int j) BASALT_INLINE_LAMBDA {
        products[j].add(load_entries(&a(i, left + j), range), factors);
      });
    });
    repeat(size, [&](int j) BASALT_INLINE_LAMBDA { sums[left + j] = products[j].sum(); });
  });
}

template <class T>
void ColumnAlgebra<T>::subtract_outer(const T* v, const T* weights, Index weight_step, MatrixView<T> a,
                                      Index rows, Index columns) {
  add_outer_product(
      v, rows, [&](Index j) BASALT_INLINE_LAMBDA { return weights[j * weight_step] * LaneOf<T>(-1); },
      columns, a.origin, a.ld, [](auto... /*place*/) {});
}

#define BASALT_INSTANTIATE(T)     \
  template class TileProducts<T>; \
  template struct ColumnAlgebra<T>;
BASALT_INSTANTIATE(float)
BASALT_INSTANTIATE(double)
BASALT_INSTANTIATE(Complex<float>)
BASALT_INSTANTIATE(Complex<double>)

}  // namespace BASALT_TARGET
}  // namespace basalt
