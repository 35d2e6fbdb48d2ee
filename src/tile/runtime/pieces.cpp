#include "tile/runtime/pieces.hpp"

#include "tile/cuts.hpp"

namespace basalt::tile {

std::vector<Piece> pieces_of(const Matrix<>& matrix, Access access) {
  std::vector<Piece> pieces;
  Storage* const storage = matrix.storage().get();
  for_each_tile(matrix, [&](const Window& window) {
    const auto [rows, columns] = stored_ranges(window);
    const Index tile = storage->tile_at(rows.first, columns.first);
    const Window all = storage->window_of(tile);
    const bool is_whole = window.structure == Structure::General && rows.size == all.rows.size &&
                          columns.size == all.columns.size;
    pieces.push_back(
        {storage, tile, window, access == Access::Write && !is_whole ? Access::Update : access, 0});
  });
  return pieces;
}

std::vector<Piece> pieces_of(const detail::Submission& submission) {
  std::vector<Piece> pieces;
  for (std::size_t number = 0; const detail::Operand& operand : submission.operands) {
    for (Piece& piece : pieces_of(operand.matrix, operand.access)) {
      piece.operand = number;
      if (!operand.of_rank || piece.storage->host_of(piece.tile) == *operand.of_rank) pieces.push_back(piece);
    }
    ++number;
  }
  return pieces;
}

}  // namespace basalt::tile
