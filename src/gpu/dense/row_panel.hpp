// The columns under elimination, in registers, with whole rows to a thread.
#pragma once

#include <array>

#include "gpu/team.hpp"
#include "kernels/dense_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

template <int Outer, int Inner, class Function>
BASALT_DEVICE void for_each_of(const Function& function) {
  BASALT_UNROLL
  for (int outer = 0; outer < Outer; ++outer) {
    BASALT_UNROLL
    for (int inner = 0; inner < Inner; ++inner) function(outer, inner);
  }
}

/// With its address worked out beforehand, a load needs no branch.
template <class T>
BASALT_DEVICE T load_if(bool exists, const T* address) {
  return exists ? *address : zero<T>();
}

/// Neighbouring entries of shared memory that move in one instruction.
template <class T>
struct alignas(16) Piece {
  static constexpr int size = 16 / sizeof(T);

  std::array<T, size> entries;

  /// `Count` entries of an aligned array, from `first` on.
  template <int Count>
  static BASALT_DEVICE std::array<T, Count> read(const T* array, int first) {
    std::array<T, Count> all;
    BASALT_UNROLL
    for (int i = 0; i < Count; i += size) {
      const Piece piece = reinterpret_cast<const Piece*>(array)[(first + i) / size];
      BASALT_UNROLL
      for (int k = 0; k < size; ++k) all[i + k] = piece.entries[k];
    }
    return all;
  }

  /// Sets `Count` entries of an aligned array, from `first` on, to `entry(i)`.
  template <int Count, class Entry>
  static BASALT_DEVICE void write(T* array, int first, const Entry& entry) {
    BASALT_UNROLL
    for (int i = first; i < first + Count; i += size) {
      Piece piece;
      BASALT_UNROLL
      for (int k = 0; k < size; ++k) piece.entries[k] = entry(i + k);
      reinterpret_cast<Piece*>(array)[i / size] = piece;
    }
  }
};

/// Each step moves the entries one place left, so that the current column is always number 0. One loop body
/// then serves all steps and all sizes, and passes over the chunks of columns that hold nothing.
template <class T, int Rows, int Width>
struct RowPanel {
  static constexpr int chunk = Width > 16 && sizeof(T) <= 8 ? 8 : 4;
  static constexpr int chunks = Width / chunk;

  std::array<std::array<T, Width>, Rows> entries;

  template <class Function>
  static BASALT_DEVICE void for_each_row(const Function& function) {
    BASALT_UNROLL
    for (int r = 0; r < Rows; ++r) function(r);
  }

  /// Calls `function(first)` for the chunks that meet the first `leading` or the last `trailing` columns.
  template <class Function>
  static BASALT_DEVICE void for_each_chunk(int leading, int trailing, const Function& function) {
    BASALT_UNROLL
    for (int first = 0; first < Width; first += chunk) {
      if (first < leading || first + chunk > Width - trailing) function(first);
    }
  }

  template <class Function>
  static BASALT_DEVICE void for_each_column(int leading, int trailing, const Function& function) {
    for_each_chunk(leading, trailing, [&](int first) {
      BASALT_UNROLL
      for (int c = first; c < first + chunk; ++c) function(c);
    });
  }

  /// Row r takes the first `columns(r)` entries of row `row(r)` of `from`, and zeros after them.
  template <class Row, class Columns>
  BASALT_DEVICE void load(const OperandView<T>& from, const Row& row, const Columns& columns) {
    entries = {};
    for_each_row([&](int r) {
      for_each_in_row(from, row(r), columns(r), [&](int c, const T& entry) { entries[r][c] = entry; });
    });
  }

  /// The reverse of `load`.
  template <class Row, class Columns>
  BASALT_DEVICE void store(const OperandView<T>& to, const Row& row, const Columns& columns) const {
    for_each_row([&](int r) {
      for_each_in_row(to, row(r), columns(r), [&](int c, T& entry) { entry = entries[r][c]; });
    });
  }

  /// Calls `function(c, entry)` for the first `end` entries of a row of a matrix. Whole chunks need one test.
  template <class Function>
  static BASALT_DEVICE void for_each_in_row(const OperandView<T>& matrix, int row, int end,
                                            const Function& function) {
    T* const first_entry = &matrix.stored(row, 0);
    for_each_chunk(end, 0, [&](int first) {
      T* entry = first_entry + first * matrix.column_step;
      if (first + chunk <= end) {
        BASALT_UNROLL
        for (int c = first; c < first + chunk; ++c, entry += matrix.column_step) function(c, *entry);
      } else {
        BASALT_UNROLL
        for (int c = first; c < first + chunk - 1; ++c, entry += matrix.column_step) {
          if (c < end) function(c, *entry);
        }
      }
    });
  }

  /// An entry of a row whose number is known only at run time.
  [[nodiscard]] BASALT_DEVICE T pick(int row, int c) const {
    T picked = entries[0][c];
    for_each_row([&](int r) { picked = select(r == row, entries[r][c], picked); });
    return picked;
  }

  /// Subtracts the outer product of `down` and a row, of which `across(first)` gives a chunk. Moves on a
  /// column.
  template <class Across>
  BASALT_DEVICE void advance(const std::array<T, Rows>& down, int leading, int trailing,
                             const Across& across) {
    for_each_chunk(leading, trailing, [&](int first) {
      const std::array<T, chunk> factors = across(first);
      for_each_of<chunk, Rows>([&](int c, int r) {
        if (first + c > 0)
          entries[r][first + c - 1] = minus_product(entries[r][first + c], down[r], factors[c]);
      });
    });
  }

  /// An `across` for a row that comes as `entry(column)`.
  template <class Entry>
  static BASALT_DEVICE auto by_entries(Entry entry) {
    return [entry](int first) {
      std::array<T, chunk> factors;
      BASALT_UNROLL
      for (int c = 0; c < chunk; ++c) factors[c] = first + c == 0 ? zero<T>() : entry(first + c);
      return factors;
    };
  }
};

/// The widest panel of which a row leaves room in the registers of a block of 512 threads.
template <class T>
inline constexpr int widest_panel = is_complex<T> ? 16 : 32;

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
