// QR of one panel. Whatever the tree, it ends as one block of LAPACK's reflectors, I - V T V^H, so that all
// that applies them is products.
#pragma once

#include <basalt/tile/algorithms.hpp>

#include "tile/algorithms/blas.hpp"

namespace basalt::tile {

/// The panel's top square lies in one tile. `width` is how many tasks it is worth, if the tree is Automatic.
void factor_panel(const Urgency& urgency, Tree tree, Index width, const Matrix<>& panel, const Matrix<>& t);

/// Overwrites V with its Q times an upper triangular B, which zeros fill up below.
void expand(const Urgency& urgency, const Matrix<>& v, const Matrix<>& t, const Matrix<>& b);

}  // namespace basalt::tile
