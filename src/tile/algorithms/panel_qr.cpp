// A tree reduces the rows below the top square to Q2 R2. The QR of the top square above R2 has reflectors
// (V1, Y), and then those of the panel are (V1, Q2 Y). So Y goes back down the tree.
#include "tile/algorithms/panel_qr.hpp"

#include <basalt/tile/tasks.hpp>

#include <map>
#include <ranges>

#include "tile/algorithms/tree.hpp"
#include "tile/cuts.hpp"
#include "tile/kernels/reflect.hpp"
#include "tile/runtime/across_ranks.hpp"
#include "tile/runtime/machine.hpp"
#include "tile/runtime/storage.hpp"
#include "tile/tiling.hpp"

namespace basalt::tile {
namespace {

/// Tiles of one rank, which are factored as one.
struct Leaf {
  int rank = 0;
  /// Tiles that follow each other are one run.
  std::vector<Range> runs{};
  Index rows = 0;

  void add(Range some) {
    if (runs.empty() || runs.back().end() != some.first) runs.push_back({some.first, 0});
    runs.back().size += some.size;
    rows += some.size;
  }
};

/// About `wanted` for each rank, rank by rank. None has fewer rows than columns, unless it is the only one.
std::vector<Leaf> leaves_of(const Matrix<>& rest, Index wanted) {
  std::map<int, std::vector<Range>> by_rank;
  for (const Range& rows : segments(rest.rows(), {rows_of(rest)}))
    by_rank[rank_of(rest.in_rows(rows)).value_or(0)].push_back(rows);
  const Index parts = std::min(wanted, rest.rows()) * std::ssize(by_rank);
  const Index least =
      std::max(rest.columns(), rest.rows() / std::max<Index>(parts, 1) - rest.tile_shape().rows / 2);
  std::vector<Leaf> leaves;
  for (const auto& [rank, tiles] : by_rank) {
    for (const Range& rows : tiles) {
      if (leaves.empty() || leaves.back().rows >= (leaves.back().rank == rank ? least : rest.columns()))
        leaves.push_back({rank});
      leaves.back().add(rows);
    }
    if (leaves.size() > 1 && leaves.back().rows < rest.columns()) {
      const Leaf too_short = leaves.back();
      leaves.pop_back();
      for (const Range& rows : too_short.runs) leaves.back().add(rows);
    }
  }
  return leaves;
}

/// Calls `copy(rows of the panel, rows of the stack)` for a leaf whose tiles lie apart.
template <class Copy>
void for_each_run(const Leaf& leaf, const Matrix<>& rest, const Matrix<>& stack, const Copy& copy) {
  if (leaf.runs.size() == 1) return;
  for (Index row = 0; const Range& run : leaf.runs)
    copy(rest.in_rows(run), stack.in_rows({std::exchange(row, row + run.size), run.size}));
}

/// So that each fits on a GPU, and within the limit of the host's memory.
Index fewest_leaves(const Matrix<>& panel) {
  const Machine machine = current_machine();
  std::size_t most =
      panel.storage()->home() ? std::numeric_limits<std::size_t>::max() : machine.host_task_bytes;
  if (machine.gpus > 0 && !panel.storage()->is_resident()) most = std::min(most, machine.gpu_task_bytes);
  const auto bytes =
      static_cast<std::size_t>(panel.rows() * panel.tile_shape().columns) * bytes_of(panel.element());
  return bytes < most / 3 * 2 ? 1 : static_cast<Index>(3 * bytes / most);
}

struct Node {
  Matrix<> v;
  Matrix<> t;
  /// In its parent: first its R, and in the end what its Q is to be multiplied by.
  std::optional<Matrix<>> triangle{};
};

}  // namespace

void factor_panel(const Urgency& urgency, Tree tree, Index width, const Matrix<>& panel, const Matrix<>& t) {
  const Index n = panel.columns();
  const Matrix<> top = panel.in_rows({0, n});
  const Matrix<> rest = panel.from(n, 0);
  const Index wanted = tree == Tree::Automatic ? std::max(width, fewest_leaves(panel)) : panel.rows();
  const std::vector<Leaf> leaves = leaves_of(rest, wanted);
  if (leaves.size() < 2) {
    submit<Geqrt>(for_panel(urgency.of(true), panel), panel, t);
    return;
  }
  const Urgency shared{urgency.priority, false, std::ssize(leaves)};
  std::vector<Node> nodes;
  std::vector<int> ranks;
  for (const Leaf& leaf : leaves) {
    const Urgency placed{shared.priority, false, shared.siblings, leaf.rank};
    const Matrix<> v =
        leaf.runs.size() == 1 ? rest.in_rows(leaf.runs.front()) : temporary(panel, leaf.rows, n);
    for_each_run(leaf, rest, v,
                 [&](const auto& tiles, const auto& stacked) { copy_tiles(placed, tiles, stacked); });
    nodes.push_back({v, temporary(panel, n, n)});
    ranks.push_back(leaf.rank);
    submit<Geqrt>(wanted == 1 ? for_panel(placed.of(false), panel) : placed.of(false), v, nodes.back().t);
  }
  const std::vector<Merge> merges = make_tree(tree, ranks, leaves.front().rows / n);
  for (const Merge& merge : merges) {
    const bool is_root = &merge == &merges.back();
    Index row = is_root ? n : 0;
    const Matrix<> stack = temporary(panel, row + n * std::ssize(merge), n, {n, n});
    if (is_root) copy_tiles(shared, top, stack.in_rows({0, n}));
    for (const Index child : merge) {
      Node& node = nodes[child];
      node.triangle = stack.in_rows({std::exchange(row, row + n), n});
      copy_tiles(shared, node.v.in_rows({0, n}).triangular(Uplo::Upper), *node.triangle);
    }
    nodes.push_back({stack, is_root ? t : temporary(panel, n, n)});
    submit<Geqrt>(urgency.of(is_root), stack, nodes.back().t);
  }
  copy_tiles(urgency, nodes.back().v.in_rows({0, n}), top);
  for (const Node& node : nodes | std::views::reverse | std::views::drop(1))
    expand(shared, node.v, node.t, *node.triangle);
  for (const auto& [leaf, node] : std::views::zip(leaves, nodes))
    for_each_run(leaf, rest, node.v,
                 [&](const auto& tiles, const auto& stacked) { copy_tiles(shared, stacked, tiles); });
}

// Q (B, 0) = (B, 0) - V W, where W = T V1^H B is upper triangular too.
void expand(const Urgency& urgency, const Matrix<>& v, const Matrix<>& t, const Matrix<>& b) {
  const Index n = v.columns();
  const Matrix<> v1 = temporary(v, n, n);
  const Matrix<> projection = temporary(v, n, n);
  const Matrix<> w = temporary(v, n, n);
  copy_tiles(urgency, top_of(v), v1);
  multiply_tiles(urgency, 1, v1.adjoint(), b, 0, projection);
  multiply_tiles(urgency, 1, t, projection, 0, w);
  trmm_tiles(urgency, -1, w.triangular(Uplo::Upper).adjoint(), v.from(n, 0).adjoint());
  copy_tiles(urgency, b, v.in_rows({0, n}));
  multiply_tiles(urgency, -1, v1, w, 1, v.in_rows({0, n}));
}

}  // namespace basalt::tile
