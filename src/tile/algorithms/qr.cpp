// QR, LQ and least squares.
#include "core/misuse.hpp"
#include "tile/algorithms/headroom.hpp"
#include "tile/algorithms/panel_qr.hpp"
#include "tile/algorithms/reflectors.hpp"
#include "tile/algorithms/verdict.hpp"
#include "tile/arguments.hpp"
#include "tile/runtime/machine.hpp"

namespace basalt::tile {
namespace {

using Blocks = Factors::Blocks;

/// For each rank. A tree costs twice the work. It pays as far as the update of the columns to the right
/// cannot hide the panel.
Index width_of_panel(const Matrix<>& panel, Index columns_to_right) {
  const Machine machine = current_machine();
  const Index hidden = columns_to_right / panel.columns();
  if (hidden < 4 && is_long_to_copy(panel)) return panel.tile_rows();
  if (machine.gpus > 0) return machine.gpus;
  if (hidden == 0 && machine.cpu_workers > 1) return panel.tile_rows();
  const Index width = Index{3} * machine.cpu_workers / (hidden + 1);
  return width < 3 ? 1 : width;
}

void check(Arguments& arguments, std::string_view routine, const Matrix<>& a, const QrOptions& options) {
  arguments.output("a", a).general();
  check_options_alike(routine, fmt::format("inner_block = {} and tree = {}", options.inner_block,
                                           static_cast<int>(options.tree)));
  arguments.inner_block(options.inner_block);
  if (options.tree < Tree::Automatic || options.tree > Tree::Greedy)
    refuse(routine, "tree", static_cast<int>(options.tree), "be one of Tree's values");
}

Blocks factor(const Matrix<>& a, bool is_lq, const QrOptions& options) {
  settle(a, Use::Qr);
  Blocks blocks{a, is_lq};
  const Index inner_block = options.inner_block > 0 ? options.inner_block : tuned_inner_block(a);
  const std::vector<Range> panels = blocks_of(a, std::min(a.rows(), a.columns()), inner_block);
  for (Index step = 0; const Range& k : panels) {
    const Matrix<> v = blocks.panel(k);
    const Matrix<> t = temporary(a, k.size, k.size);
    const Matrix<> right = a.from(k.first, k.end());
    factor_panel(in_factorisation(step, step), options.tree, width_of_panel(v, right.columns()), v, t);
    const std::vector<Range> columns = segments(right.columns(), {columns_of(right)});
    for (Index column = step; const Range& j : columns)
      reflect_column(in_factorisation(step, ++column, std::ssize(columns)), v, t.adjoint(),
                     right.in_columns(j));
    drop_copies(v);
    drop_copies(t);
    blocks.each.push_back({k, t});
    ++step;
  }
  return blocks;
}

Factors checked_factor(std::string_view routine, bool is_lq, const Matrix<>& a, const QrOptions& options) {
  Arguments arguments(routine);
  check(arguments, routine, a, options);
  return Factors(std::make_shared<Blocks>(factor(is_lq ? a.adjoint() : a, is_lq, options)));
}

Verdict inspect_rank(const Blocks& blocks) {
  const Matrix<>& r = blocks.v;
  Verdict verdict("gels",
                  blocks.is_lq
                      ? "the matrix is rank deficient: row {} is zero or depends on those before it"
                      : "the matrix is rank deficient: column {} is zero or depends on those before it",
                  r);
  const Matrix<> witness = temporary(r, r.columns(), 1);
  for (const auto& [k, t] : blocks.each) {
    submit<InspectRank>(r.block({0, k.end()}, k), k.first, r.rows(), witness, verdict.info());
    drop_copies(r.in_columns(k));
  }
  verdict.report();
  return verdict;
}

}  // namespace

Factors geqrf(const Matrix<>& a, const QrOptions& options) {
  return checked_factor("geqrf", false, a, options);
}

Factors gelqf(const Matrix<>& a, const QrOptions& options) {
  return checked_factor("gelqf", true, a, options);
}

void gels(const Matrix<>& a, const Matrix<>& b, const QrOptions& options) {
  Arguments arguments("gels");
  check(arguments, "gels", a, options);
  arguments.output("b", b).general().sized(std::max(a.rows(), a.columns()), Arguments::any);
  if (a.empty()) {
    set_tiles({}, 0, 0, b);
    return;
  }
  const bool is_wide = a.rows() < a.columns();
  const Matrix<> tall = is_wide ? a.adjoint() : a;
  const Range top{0, tall.columns()};
  settle(tall, Use::Qr);
  settle(b, Use::ApplyQ);
  if (is_wide) set_tiles({}, 0, 0, b.from(top.size, 0));
  const Headroom of_a(tall);
  const Headroom of_b(b);
  // The scale of a column of A passes to its unknown, or with least norm to its equation.
  const Matrix<> by_columns_of_a = b.in_rows(top).transposed();
  if (is_wide) of_a.apply(by_columns_of_a);
  const Blocks blocks = factor(tall, is_wide, options);
  const Matrix<> r = tall.in_rows(top).triangular(Uplo::Upper);
  const Verdict verdict = inspect_rank(blocks);
  if (is_wide) {
    trsm_tiles({}, 1, r.adjoint(), b.in_rows(top));
    apply_q(blocks, false, b);
  } else {
    apply_q(blocks, true, b);
    trsm_tiles({}, 1, r, b.in_rows(top));
  }
  of_a.undo(r);
  of_b.undo(b);
  if (!is_wide) of_a.apply(by_columns_of_a);
  verdict.guard(b);
}

}  // namespace basalt::tile
