// The tile sizes that suit a use and a machine, by rule or from the tuning.
#pragma once

#include <basalt/tile/matrix.hpp>

#include "tile/runtime/machine.hpp"

namespace basalt::tile {

enum class Use : char { Products, Cholesky, Lu, Qr, ApplyQ };

/// `matrix` is the shape of `storage` as the algorithm sees it, which may be transposed.
Shape suited_tile(Use use, Shape matrix, const Storage& storage, const Machine& machine);

/// For the QR of `a`. 0 if the tuning has none.
Index tuned_inner_block(const Matrix<>& a);

}  // namespace basalt::tile
