// Which rank has which tile.
#pragma once

#include <basalt/types.hpp>

#include <functional>

namespace basalt::tile {

/// The rank that owns tile (i, j) of a whole matrix.
using Owners = std::function<int(Index i, Index j)>;

/// Deals tiles out in turn over rows x columns ranks, as ScaLAPACK does.
struct Grid {
  int rows = 1;
  int columns = 1;
  /// Whether consecutive ranks go down a column of the grid, and not along a row.
  bool is_column_major = false;
  /// Where in the grid tile (0, 0) lies.
  int first_row = 0;
  int first_column = 0;
  /// Of the grid's own corner.
  int first_rank = 0;

  [[nodiscard]] constexpr int operator()(Index i, Index j) const {
    const auto row = static_cast<int>((first_row + i) % rows);
    const auto column = static_cast<int>((first_column + j) % columns);
    return first_rank + (is_column_major ? row + column * rows : row * columns + column);
  }
};

/// Gives one rank the whole matrix.
constexpr Grid only_rank(int rank) { return {.first_rank = rank}; }

}  // namespace basalt::tile
