// Tiles from other ranks that no later task will use, but that earlier ones have yet to finish with. Room for
// a tile is taken when its transfer is submitted, so their sum is how far submission has run ahead.
#pragma once

#include <basalt/types.hpp>

#include "tile/runtime/handle.hpp"

namespace basalt::tile::lingering {

/// Has StarPU free the tile after its tasks. It counts until then.
void add(Handle tile);
/// Blocks while they take more.
void await_at_most(Index bytes);

}  // namespace basalt::tile::lingering
