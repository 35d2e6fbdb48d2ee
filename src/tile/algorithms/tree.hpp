// Reduction trees, as data.
#pragma once

#include <basalt/tile/algorithms.hpp>

#include <deque>
#include <span>
#include <vector>

namespace basalt::tile {

/// The nodes whose triangles one task makes into one. Leaves are numbered first, and then each merge in turn.
using Merge = std::vector<Index>;

/// `ranks` has each leaf's, rank by rank. The leaves of a rank are reduced first, and then the ranks in
/// pairs. The last merge is the root. `triangles_a_leaf` is how many triangles have as many rows as a leaf.
inline std::vector<Merge> make_tree(Tree kind, std::span<const int> ranks, Index triangles_a_leaf) {
  const Index leaves = std::ssize(ranks);
  std::vector<Merge> merges;
  const auto reduce = [&](std::deque<Index> orphans, Index fan_in) {
    while (orphans.size() > 1) {
      const auto end = orphans.begin() + std::min(fan_in, std::ssize(orphans));
      merges.emplace_back(orphans.begin(), end);
      orphans.erase(orphans.begin(), end);
      orphans.push_back(leaves + std::ssize(merges) - 1);
    }
    return orphans.front();
  };
  Index fan_in = std::max<Index>(triangles_a_leaf, 2);
  if (kind == Tree::Flat) fan_in = leaves;
  if (kind == Tree::Binary) fan_in = 2;
  std::deque<Index> of_ranks;
  for (Index leaf = 0; leaf < leaves;) {
    std::deque<Index> own{leaf++};
    while (leaf < leaves && ranks[leaf] == ranks[own.front()]) own.push_back(leaf++);
    of_ranks.push_back(reduce(std::move(own), fan_in));
  }
  reduce(std::move(of_ranks), 2);
  return merges;
}

}  // namespace basalt::tile
