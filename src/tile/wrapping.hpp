#pragma once

#include <basalt/tile/matrix.hpp>

#include "tile/runtime/home.hpp"

namespace basalt::tile {

std::shared_ptr<Storage> wrap_array(const WrappingNames& names, const Window& whole, const void* data,
                                    Index ld, bool is_writable, const Wrapping& wrapping);

}  // namespace basalt::tile
