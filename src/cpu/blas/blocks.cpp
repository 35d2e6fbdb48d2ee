#include "cpu/blas/blocks.hpp"

#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <class T>
using EntrySquare = std::array<Entries<T>, static_cast<std::size_t>(entries_per_pack<T>)>;

template <class T>
BASALT_INLINE void transpose_entries(EntrySquare<T>& square) {
  constexpr int side = entries_per_pack<T>;
  if constexpr (!is_complex<T>) {
    transpose<T>(square);
  } else if constexpr (sizeof(T) == sizeof(double)) {
    Square<double> pairs;
    BASALT_UNROLL
    for (int i = 0; i < side; ++i)
      pairs[i] = Pack<double>::from_raw(std::bit_cast<Pack<double>::Raw>(square[i].raw()));
    transpose<double>(pairs);
    BASALT_UNROLL
    for (int i = 0; i < side; ++i)
      square[i] = Pack<float>::from_raw(std::bit_cast<Pack<float>::Raw>(pairs[i].raw()));
  } else {
    BASALT_UNROLL
    for (int round = 1; round < side; round *= 2) {
      const EntrySquare<T> old = square;
      BASALT_UNROLL
      for (int i = 0; i < side; i += 2) {
        square[i / 2] = shuffle<Unzip<0, 2>>(old[i], old[i + 1]);
        square[i / 2 + side / 2] = shuffle<Unzip<1, 2>>(old[i], old[i + 1]);
      }
    }
  }
}

/// From rows of `from_ld` to columns of `to_ld`. A size is Fixed if it is the square's.
template <class T, class Size>
BASALT_INLINE void move_square(const T* from, Index from_ld, T* to, Index to_ld, Size rows, Size columns,
                               const Conjugator<T>& conjugator, Index ahead) {
  const auto range = [](Size size) {
    if constexpr (std::same_as<Size, int>) {
      return entry_range<T>(0, size);
    } else {
      return AllLanes();
    }
  };
  EntrySquare<T> square;
  BASALT_UNROLL
  for (int i = 0; i < entries_per_pack<T>; ++i, from += from_ld) {
    square[i] = i < rows ? conjugator(load_entries(from, range(columns))) : Entries<T>(0);
    if (i < rows) prefetch_line(from + ahead);
  }
  transpose_entries<T>(square);
  BASALT_UNROLL
  for (int j = 0; j < entries_per_pack<T>; ++j, to += to_ld) {
    if (j < columns) store_entries(square[j], to, range(rows));
  }
}

template <class T>
void transpose_block(const T* from, Index from_ld, T* to, Index to_ld, Index rows, Index columns,
                     bool conjugate, Index ahead) {
  constexpr int side = entries_per_pack<T>;
  const Conjugator<T> conjugator(conjugate);
  // The last squares overlap their neighbours, which is cheaper than masks.
  const auto by_squares = [&](auto height, auto width) BASALT_INLINE_LAMBDA {
    for (Index top = 0; top < rows; top += side) {
      const Index i = std::min<Index>(top, rows - height);
      for (Index left = 0; left < columns; left += side) {
        const Index j = std::min<Index>(left, columns - width);
        move_square(from + i * from_ld + j, from_ld, to + i + j * to_ld, to_ld, height, width, conjugator,
                    ahead);
      }
    }
  };
  if (rows >= side && columns >= side) {
    by_squares(Fixed<side>(), Fixed<side>());
  } else {
    by_squares(static_cast<int>(std::min<Index>(rows, side)),
               static_cast<int>(std::min<Index>(columns, side)));
  }
}

template <class T>
BASALT_INLINE void move_run(const T* from, T* to, Index length, const Conjugator<T>& conjugator,
                            Index ahead) {
  for_each_pack<T>(length, [&](Index i, auto range) BASALT_INLINE_LAMBDA {
    prefetch_line(from + i + ahead);
    store_entries(conjugator(load_entries(from + i, range)), to + i, range);
  });
}

/// The rows of column j of a block that lie in a triangle.
BASALT_INLINE std::pair<Index, Index> rows_in_triangle(Uplo uplo, const Block& block, Index j) {
  if (uplo == Uplo::Lower) return {std::max(block.top, j), block.bottom};
  return {block.top, std::min(block.bottom, j + 1)};
}

template <class T>
BASALT_INLINE void make_diagonal_real(const Block& block, T* corner, Index ld) {
  for (Index j = std::max(block.top, block.left); j < std::min(block.bottom, block.right); ++j) {
    if constexpr (is_complex<T>) corner[j - block.top + (j - block.left) * ld].im = 0;
  }
}

}  // namespace

template <class T>
void move_block(const OperandView<T>& from, const OperandView<T>& to, Index rows, Index columns,
                Index ahead) {
  if (to.row_step != 1 && to.column_step == 1 && columns > 1) {
    move_block(from.transposed(), to.transposed(), columns, rows, ahead);
  } else if (to.row_step == 1 && from.row_step == 1) {
    const Conjugator<T> conjugator(from.conjugate);
    const OperandView<T> source = from;
    const OperandView<T> target = to;
    for (Index j = 0; j < columns; ++j)
      move_run(&source.stored(0, j), &target.stored(0, j), rows, conjugator, ahead);
  } else if (to.row_step == 1 && from.column_step == 1 && columns > 1 &&
             rows * columns > 2 * entries_per_pack<T>) {
    transpose_block(from.origin, from.row_step, to.origin, to.column_step, rows, columns, from.conjugate,
                    ahead);
  } else {
    for (Index j = 0; j < columns; ++j) {
      for (Index i = 0; i < rows; ++i) to.stored(i, j) = from(i, j);
    }
  }
}

template <class T>
void stream_transposed_lines(const OperandView<T>& from, const OperandView<T>& to, Index rows,
                             Index columns) {
  constexpr int side = entries_per_pack<T>;
  constexpr int line = cache_line / sizeof(T);
  constexpr int squares = line / side;
  constexpr int ahead = 4 * line;
  const Conjugator<T> conjugator(from.conjugate);
  const Index from_ld = from.row_step;
  const Index to_ld = to.column_step;
  // A line of C is written at once, or it would reach memory in parts.
  const auto move_lines = [&](const T* source, T* target, bool fetches) BASALT_INLINE_LAMBDA {
    EntrySquare<T> parts[squares];
    repeat(Fixed<line>(), [&](int i) BASALT_INLINE_LAMBDA {
      if (fetches) prefetch_line(source + ahead);
      parts[i / side][i % side] = conjugator(load_entries(std::exchange(source, source + from_ld)));
      if (i % side == side - 1) transpose_entries<T>(parts[i / side]);
    });
    repeat(Fixed<line>(), [&](int i) BASALT_INLINE_LAMBDA {
      stream_pack(parts[i % squares][i / squares],
                  as_reals(target + i / squares * to_ld + i % squares * side));
    });
  };
  for (Index left = 0; left < columns; left += line) {
    const Index j = std::min(left, columns - line);
    for (Index i = 0; i < rows; i += line) {
      repeat(Fixed<squares>(), [&](int part) BASALT_INLINE_LAMBDA {
        const Index column = j + Index{part} * side;
        move_lines(&from.stored(i, column), &to.stored(i, column), part == 0);
      });
    }
  }
}

template <class T>
void update_block(const Problem& problem, const OperandView<T>& c, const Block& block, const T* products,
                  Index ld, T beta) {
  const bool by_packs = products != nullptr && c.row_step == 1 && problem.m > 2;
  for (Index j = block.left; j < block.right; ++j) {
    const auto [top, bottom] = is_rank_k(problem.routine) ? rows_in_triangle(problem.uplo, block, j)
                                                          : std::pair(block.top, block.bottom);
    if (top >= bottom) continue;
    const Index start = top - block.top + (j - block.left) * ld;
    T* const column = &c.stored(top, j);
    if (!by_packs) {
      for (Index i = 0; i < bottom - top; ++i) {
        const T kept = is_zero(beta) ? zero<T>() : scaled(beta, column[i * c.row_step]);
        column[i * c.row_step] = products == nullptr ? kept : products[start + i] + kept;
      }
      continue;
    }
    with_simplest(beta, [&](auto factor) BASALT_INLINE_LAMBDA {
      for_each_pack<T>(bottom - top, [&](Index i, auto range) BASALT_INLINE_LAMBDA {
        const Entries<T> product = load_entries(products + start + i, range);
        store_entries(is_zero(factor) ? product : product + times(factor, load_entries(column + i, range)),
                      column + i, range);
      });
    });
  }
  if (problem.routine == Routine::Herk)
    make_diagonal_real(block, &c.stored(block.top, block.left), c.column_step);
}

template <class T>
void expand_block(const Problem& problem, const OperandView<T>& a, const Block& block, T* to, Index ld) {
  const bool lower = problem.uplo == Uplo::Lower;
  const bool all_stored = lower ? block.top >= block.right - 1 : block.bottom - 1 <= block.left;
  if (!all_stored) {
    OperandView<T> mirror = a.transposed();
    mirror.conjugate = a.conjugate != (problem.routine == Routine::Hemm);
    move_block(mirror.from(block.top, block.left), column_major(to, ld), block.rows(), block.columns());
  }
  const Conjugator<T> conjugator(a.conjugate);
  for (Index j = block.left; j < block.right; ++j) {
    const auto [top, bottom] = rows_in_triangle(problem.uplo, block, j);
    if (top < bottom)
      move_run(&a.stored(top, j), to + top - block.top + (j - block.left) * ld, bottom - top, conjugator, 0);
  }
  if (problem.routine == Routine::Hemm) make_diagonal_real(block, to, ld);
}

#define BASALT_INSTANTIATE(T)                                                                          \
  template void move_block(const OperandView<T>&, const OperandView<T>&, Index, Index, Index);         \
  template void stream_transposed_lines(const OperandView<T>&, const OperandView<T>&, Index, Index);   \
  template void update_block(const Problem&, const OperandView<T>&, const Block&, const T*, Index, T); \
  template void expand_block(const Problem&, const OperandView<T>&, const Block&, T*, Index);
BASALT_INSTANTIATE(float)
BASALT_INSTANTIATE(double)
BASALT_INSTANTIATE(Complex<float>)
BASALT_INSTANTIATE(Complex<double>)

}  // namespace BASALT_TARGET
}  // namespace basalt
