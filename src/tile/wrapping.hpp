#pragma once

#include <basalt/tile/matrix.hpp>

#include <string_view>

namespace basalt::tile {

/// For messages. They are string literals.
struct ArrayNames {
  std::string_view routine;
  std::string_view array;
  std::string_view ld;
};

std::shared_ptr<Storage> wrap_array(const ArrayNames& names, const Window& whole, const void* data, Index ld,
                                    bool is_writable, const Wrapping& wrapping);

}  // namespace basalt::tile
