// Where tiles end. An algorithm cuts its loops wherever any of its matrices is cut, so they need not be
// alike.
#pragma once

#include <basalt/tile/matrix.hpp>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

namespace basalt::tile {

/// A cut before each index i for which `step` divides i + `offset`.
struct Cuts {
  Index step;
  Index offset = 0;

  [[nodiscard]] bool is_before(Index i) const { return (i + offset) % step == 0; }
};

inline Cuts rows_of(const Matrix<>& a) { return {a.tile_shape().rows, a.window().rows.first}; }
inline Cuts columns_of(const Matrix<>& a) { return {a.tile_shape().columns, a.window().columns.first}; }

/// Cuts the indices below `size`, and each piece further into runs of at most `longest`.
inline std::vector<Range> segments(Index size, std::initializer_list<Cuts> all_cuts, Index longest = 0) {
  std::vector<Range> found;
  for (Index first = 0; first < size; first = found.back().end()) {
    Index length = longest > 0 ? std::min(longest, size - first) : size - first;
    for (const Cuts& cuts : all_cuts)
      length = std::min(length, cuts.step - (first + cuts.offset) % cuts.step);
    found.push_back({first, length});
  }
  return found;
}

inline Range after(Range range, Index size) { return {range.end(), size - range.end()}; }
inline Range before(Range range) { return {0, range.first}; }

/// Whether a block that does not straddle the diagonal has entries that are stored.
inline bool is_stored(const Matrix<>& a, Range rows, Range columns) {
  if (a.structure() == Structure::General) return true;
  return a.uplo() == Uplo::Lower ? rows.first >= columns.first : rows.first <= columns.first;
}

/// The block as it counts in a matrix with a structure: perhaps a mirror image, or none if it is zero. It
/// must not straddle the diagonal.
inline std::optional<Matrix<>> counted_block(const Matrix<>& a, Range rows, Range columns) {
  if (is_stored(a, rows, columns)) return a.block(rows, columns);
  if (a.structure() == Structure::Symmetric) return a.transposed().block(rows, columns);
  if (a.structure() == Structure::Hermitian) return a.adjoint().block(rows, columns);
  return std::nullopt;
}

/// Calls `function(rows, columns)` for blocks that each lie in one tile of both matrices, which have the same
/// shape. With `meets_diagonal`, or with a structure, they cross the diagonal only from their corner.
template <class Function>
void for_each_block(const Matrix<>& a, const Matrix<>& b, bool meets_diagonal, const Function& function) {
  if (a.empty()) return;
  const bool is_aligned =
      meets_diagonal || a.structure() != Structure::General || b.structure() != Structure::General;
  const std::initializer_list<Cuts> all{rows_of(a), rows_of(b), columns_of(a), columns_of(b)};
  // Past the end of the diagonal, each direction needs only its own cuts.
  const Index order = is_aligned ? std::min(a.rows(), a.columns()) : 0;
  const auto cut = [&](Index size, Cuts of_a, Cuts of_b) {
    std::vector<Range> ranges = segments(order, all);
    for (const Range& rest :
         segments(size - order, {{of_a.step, of_a.offset + order}, {of_b.step, of_b.offset + order}}))
      ranges.push_back({order + rest.first, rest.size});
    return ranges;
  };
  const std::vector<Range> all_rows = cut(a.rows(), rows_of(a), rows_of(b));
  for (const Range& columns : cut(a.columns(), columns_of(a), columns_of(b))) {
    for (const Range& rows : all_rows) function(rows, columns);
  }
}

/// The same for the blocks of one matrix, but for those outside its triangle.
template <class Function>
void for_each_stored_block(const Matrix<>& a, const Function& function) {
  for_each_block(a, a, false, [&](Range rows, Range columns) {
    if (is_stored(a, rows, columns)) function(rows, columns);
  });
}

/// Calls `function(window)` for what a view has of each tile, column by column.
template <class Function>
void for_each_tile(const Matrix<>& a, const Function& function) {
  const std::vector<Range> all_rows = segments(a.rows(), {rows_of(a)});
  for (const Range& columns : segments(a.columns(), {columns_of(a)})) {
    for (const Range& rows : all_rows) function(a.window().part(rows, columns));
  }
}

inline bool is_one_tile(const Matrix<>& a) { return a.tile_rows() * a.tile_columns() == 1; }

/// Its rows and columns in the matrix as that is stored.
inline std::pair<Range, Range> stored_ranges(const Window& window) {
  return window.is_transposed ? std::pair(window.columns, window.rows)
                              : std::pair(window.rows, window.columns);
}

}  // namespace basalt::tile
