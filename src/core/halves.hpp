#pragma once

#include <basalt/types.hpp>

namespace basalt {

/// Where a recursion cuts `order` columns: at a multiple of `block`, near the middle.
inline Index first_half(Index order, Index block) { return (order + 2 * block - 1) / (2 * block) * block; }

}  // namespace basalt
