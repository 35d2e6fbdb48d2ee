// Gives tiles to matrices whose makers left them open.
#pragma once

#include <basalt/tile/task.hpp>

#include "tile/tile_sizes.hpp"

namespace basalt::tile {

/// Settles the matrix behind a view, if it is still open, on tiles that suit `use` in that view.
void settle(const Matrix<>& view, Use use);
void settle_as_one_tile(const Matrix<>& view);
/// Among ranks, tiles that match are sent only once.
void settle_alike(const Matrix<>& a, const Matrix<>& b);

/// Whether a panel is so tall that the copy which one task would make of it counts against a thin matrix.
bool is_long_to_copy(const Matrix<>& panel);
/// Gives the large panels of a matrix to one CPU worker, since each that factors one keeps the room for a
/// copy.
TaskOptions for_panel(TaskOptions options, const Matrix<>& panel);

/// Zeros for an algorithm's own use. By default they are one tile. They stay on the rank that writes them.
Matrix<> temporary(Element element, Index rows, Index columns, Shape tile = {});

inline Matrix<> temporary(const Matrix<>& model, Index rows, Index columns, Shape tile = {}) {
  return temporary(model.element(), rows, columns, tile);
}

template <class T>
Matrix<T> temporary(Index rows, Index columns) {
  const Matrix<> made = temporary(element_of<T>, rows, columns);
  return {made.storage(), made.window()};
}

}  // namespace basalt::tile
