#pragma once

#include <basalt/tile/ranks.hpp>
#include <basalt/tile/view.hpp>

#include <optional>
#include <string_view>

namespace basalt::tile {

/// For messages. They are string literals.
struct WrappingNames {
  std::string_view routine;
  std::string_view array;
  std::string_view ld;
};

/// A caller's array.
struct Home {
  WrappingNames names;
  Element element;
  std::byte* data = nullptr;
  Index ld = 0;
  bool is_writable = true;
  void* stream = nullptr;
  /// With it, the array has only this rank's tiles.
  std::optional<Grid> grid{};
  /// These two are known once it has been examined.
  Shape shape{};
  std::optional<int> gpu{};

  /// Throws unless it can be an array of this shape.
  void examine(Shape given);
  /// Whether the two may share an entry.
  [[nodiscard]] bool overlaps(const Home& other) const;
};

}  // namespace basalt::tile
