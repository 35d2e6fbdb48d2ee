// A tree reduces the rows below the top square to Q2 R2. The QR of the top square above R2 has reflectors
// (V1, Y), and then those of the panel are (V1, Q2 Y). So Y goes back down the tree.
#include "tile/algorithms/panel_qr.hpp"

#include <basalt/tile/tasks.hpp>

#include <ranges>

#include "tile/algorithms/tree.hpp"
#include "tile/cuts.hpp"
#include "tile/kernels/reflect.hpp"
#include "tile/runtime/machine.hpp"
#include "tile/runtime/storage.hpp"
#include "tile/tiling.hpp"

namespace basalt::tile {
namespace {

/// Runs of whole tiles, about `wanted` of them, none with fewer rows than columns.
std::vector<Range> leaves_of(const Matrix<>& rest, Index wanted) {
  const Index least = std::max(rest.columns(), rest.rows() / wanted - rest.tile_shape().rows / 2);
  std::vector<Range> leaves;
  for (const Range& rows : segments(rest.rows(), {rows_of(rest)})) {
    const bool starts_one =
        leaves.empty() || (leaves.back().size >= least && rest.rows() - rows.first >= rest.columns());
    if (starts_one) leaves.push_back({rows.first, 0});
    leaves.back().size += rows.size;
  }
  return leaves;
}

/// So that each fits on a GPU.
Index fewest_leaves(const Matrix<>& panel) {
  const Machine machine = current_machine();
  if (machine.gpus == 0 || panel.storage()->gpu()) return 1;
  const auto bytes =
      static_cast<std::size_t>(panel.rows() * panel.tile_shape().columns) * bytes_of(panel.element());
  return bytes < machine.gpu_task_bytes * 2 / 3 ? 1 : static_cast<Index>(3 * bytes / machine.gpu_task_bytes);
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
  const std::vector<Range> leaves = leaves_of(rest, wanted);
  if (leaves.size() < 2) {
    submit<Geqrt>(urgency.of(true), panel, t);
    return;
  }
  const Urgency shared{urgency.priority, false, std::ssize(leaves)};
  std::vector<Node> nodes;
  for (const Range& rows : leaves) {
    nodes.push_back({rest.in_rows(rows), temporary(panel, n, n)});
    submit<Geqrt>(shared.of(false), nodes.back().v, nodes.back().t);
  }
  const std::vector<Merge> merges = make_tree(tree, std::ssize(leaves), leaves.front().size / n);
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
