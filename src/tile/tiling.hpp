// Tile sizes for matrices whose makers left them open.
#pragma once

#include <basalt/tile/matrix.hpp>

namespace basalt::tile {

enum class Use : char { Products, Cholesky, Lu, Qr, ApplyQ };

/// Settles the matrix behind a view, if it is still open, on tiles that suit `use` in that view.
void settle(const Matrix<>& view, Use use);
void settle_as_one_tile(const Matrix<>& view);

/// Whether a panel is so tall that the copy which one task would make of it counts against a thin matrix.
bool is_long_to_copy(const Matrix<>& panel);

/// Zeros for an algorithm's own use, with the element of `model`. By default they are one tile.
Matrix<> temporary(const Matrix<>& model, Index rows, Index columns, Shape tile = {});

}  // namespace basalt::tile
