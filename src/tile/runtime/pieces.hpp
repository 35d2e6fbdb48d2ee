// What the operands of a task have of each tile.
#pragma once

#include <basalt/tile/task.hpp>

#include "tile/runtime/storage.hpp"

namespace basalt::tile {

struct Piece {
  Storage* storage;
  /// Among the storage's tiles.
  Index tile;
  Window window;
  /// To the whole tile: writing a part of it is an update.
  Access access;
  /// Which of the task's operands it is of.
  std::size_t operand;
};

/// Column by column.
std::vector<Piece> pieces_of(const Matrix<>& matrix, Access access = Access::Read);
std::vector<Piece> pieces_of(const detail::Submission& submission);

}  // namespace basalt::tile
