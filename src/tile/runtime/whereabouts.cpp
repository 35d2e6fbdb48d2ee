#include "tile/runtime/whereabouts.hpp"

#include <algorithm>

namespace basalt::tile {
namespace {

/// Of `size` indices, dealt out in runs of `step` to `hands` hands.
Index dealt_to(Index hand, Index hands, Index size, Index step) {
  const Index round = hands * step;
  return size / round * step + std::clamp<Index>(size % round - hand * step, 0, step);
}

}  // namespace

Grid suited_grid(Shape matrix, int ranks) {
  const auto edges = [&](const Grid& grid) {
    return matrix.rows * grid.columns + matrix.columns * grid.rows;
  };
  Grid best{1, ranks};
  for (int rows = 2; rows <= ranks; ++rows) {
    if (const Grid grid{rows, ranks / rows}; ranks % rows == 0 && edges(grid) < edges(best)) best = grid;
  }
  return best;
}

Shape local_shape(const Grid& grid, Shape matrix, Shape tile, int rank) {
  const int place = rank - grid.first_rank;
  if (place < 0 || place >= grid.rows * grid.columns) return {};
  const int row = grid.is_column_major ? place % grid.rows : place / grid.columns;
  const int column = grid.is_column_major ? place / grid.rows : place % grid.columns;
  return {dealt_to((row + grid.rows - grid.first_row) % grid.rows, grid.rows, matrix.rows,
                   std::max<Index>(tile.rows, 1)),
          dealt_to((column + grid.columns - grid.first_column) % grid.columns, grid.columns, matrix.columns,
                   std::max<Index>(tile.columns, 1))};
}

}  // namespace basalt::tile
