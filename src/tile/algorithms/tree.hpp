// Reduction trees, as data.
#pragma once

#include <basalt/tile/algorithms.hpp>

#include <vector>

namespace basalt::tile {

/// The nodes whose triangles one task makes into one. Leaves are numbered first, and then each merge in turn.
using Merge = std::vector<Index>;

/// The last merge is the root. `triangles_a_leaf` is how many triangles have as many rows as a leaf.
inline std::vector<Merge> make_tree(Tree kind, Index leaves, Index triangles_a_leaf) {
  Index fan_in = std::max<Index>(triangles_a_leaf, 2);
  if (kind == Tree::Flat) fan_in = std::max<Index>(leaves, 2);
  if (kind == Tree::Binary) fan_in = 2;
  std::vector<Merge> merges;
  // The nodes that have no parent yet are always those from `next` on.
  for (Index next = 0; merges.empty() || next + 1 < leaves + std::ssize(merges);) {
    const Index end = std::min(next + fan_in, leaves + std::ssize(merges));
    Merge& merge = merges.emplace_back();
    while (next < end) merge.push_back(next++);
  }
  return merges;
}

}  // namespace basalt::tile
