// Where the tiles of a matrix are among the ranks. Every rank keeps the same record, so none needs to ask.
#pragma once

#include <basalt/tile/ranks.hpp>
#include <basalt/tile/view.hpp>

#include <vector>

namespace basalt::tile {

inline constexpr int no_rank = -1;

struct Whereabouts {
  /// A tile that has none stays wherever it was last written.
  int owner = no_rank;
  /// Takes the owner's place for a while.
  int borrower = no_rank;
  /// Has its entries, if it has any.
  int keeper = no_rank;
  /// The other ranks that have them.
  std::vector<int> copies{};
  /// Since the last wait.
  bool is_changed = false;

  /// Where it belongs, if anywhere.
  [[nodiscard]] int host() const {
    if (borrower != no_rank) return borrower;
    return owner != no_rank ? owner : keeper;
  }
};

/// The grid that gives each rank the squarest part of a matrix.
Grid suited_grid(Shape matrix, int ranks);
/// Of the array in which `rank` keeps its tiles side by side.
Shape local_shape(const Grid& grid, Shape matrix, Shape tile, int rank);

}  // namespace basalt::tile
