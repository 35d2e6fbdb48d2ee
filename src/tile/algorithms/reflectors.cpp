// Applying and forming Q, and exchanging it with LAPACK.
#include "tile/algorithms/reflectors.hpp"

#include <basalt/tile/tasks.hpp>

#include <ranges>

#include "core/misuse.hpp"
#include "tile/algorithms/panel_qr.hpp"
#include "tile/arguments.hpp"
#include "tile/cuts.hpp"
#include "tile/kernels/inner_tasks.hpp"
#include "tile/kernels/reflect.hpp"
#include "tile/runtime/across_ranks.hpp"
#include "tile/tiling.hpp"

namespace basalt::tile {
namespace {

using Blocks = Factors::Blocks;
constexpr Index any = Arguments::any;

const Blocks& checked_blocks(std::string_view routine, const Factors& factors, bool is_lq) {
  if (factors.blocks().is_lq != is_lq)
    refuse(routine, "factors", is_lq ? "those of a QR" : "those of an LQ",
           is_lq ? "be of an LQ" : "be of a QR");
  return factors.blocks();
}

void reflect_all(Index step, const Matrix<>& v, const Matrix<>& t, const Matrix<>& c) {
  if (c.empty()) return;
  const std::vector<Range> columns = segments(c.columns(), {columns_of(c)});
  for (const Range& j : columns)
    reflect_column({.priority = -step, .siblings = std::ssize(columns)}, v, t, c.in_columns(j));
  drop_copies(v);
  drop_copies(t);
}

void multiply_by_q(std::string_view routine, bool is_lq, Side side, Op op, const Factors& factors,
                   const Matrix<>& c) {
  const Blocks& blocks = checked_blocks(routine, factors, is_lq);
  const bool is_left = side == Side::Left;
  const Index order = blocks.v.rows();
  Arguments arguments(routine);
  arguments.side(side);
  arguments.input("a", blocks.v.in_columns({0, blocks.count()}));
  arguments.output("c", c).general().sized(is_left ? order : any, is_left ? any : order);
  arguments.op(op, false);
  apply_q(blocks, ((op != Op::NoTrans) != is_lq) == is_left, is_left ? c : c.adjoint());
}

bool begin_alike(const Matrix<>& a, const Matrix<>& b) {
  const Window& x = a.window();
  const Window& y = b.window();
  return a.storage() == b.storage() && x.rows.first == y.rows.first && x.columns.first == y.columns.first &&
         x.is_transposed == y.is_transposed && x.is_conjugated == y.is_conjugated;
}

/// A block leaves the columns before its own as they are, so they can hold their reflectors until their turn.
void form_q(std::string_view routine, bool is_lq, const Factors& factors, const Matrix<>& given) {
  const Blocks& blocks = checked_blocks(routine, factors, is_lq);
  const Matrix<> q = is_lq ? given.adjoint() : given;
  const Index m = blocks.v.rows();
  const Range used{0, std::min(blocks.count(), q.columns())};
  const bool is_in_place = begin_alike(blocks.v, q);
  const Shape wanted{m, std::min(q.columns(), m)};
  Arguments arguments(routine);
  if (!is_in_place) arguments.input("a", blocks.v.in_columns(used));
  arguments.output("q", given).general().sized(is_lq ? wanted.columns : m, is_lq ? m : wanted.columns);
  settle(q, Use::Qr);
  if (!is_in_place) copy_tiles({}, blocks.v.in_columns(used), q.in_columns(used));
  set_tiles({}, 0, 0, q.block(used, after(used, q.columns())));
  set_tiles({}, 0, 1, q.from(used.size, used.size));
  for (Index step = 0; const Blocks::Block& block : blocks.each | std::views::reverse) {
    if (block.columns.first >= used.size) continue;
    const Range k{block.columns.first, std::min(block.columns.size, used.size - block.columns.first)};
    const Matrix<> t = block.t.block({0, k.size}, {0, k.size});
    const Matrix<> v = q.in_columns(k).from(k.first, 0);
    const Matrix<> identity = temporary(q, k.size, k.size);
    reflect_all(step++, v, t, q.from(k.first, k.end()));
    set_tiles({}, 0, 1, identity);
    expand({}, v, t, identity);
    set_tiles({}, 0, 0, q.block(before(k), k));
  }
}

Factors adopt(std::string_view routine, bool is_lq, const Matrix<>& reflectors, const Matrix<>& tau,
              Index inner_block) {
  Blocks blocks{is_lq ? reflectors.adjoint() : reflectors, is_lq};
  Arguments arguments(routine);
  arguments.input("reflectors", reflectors).general();
  arguments.input("tau", tau)
      .general()
      .sized(std::min({tau.rows(), reflectors.rows(), reflectors.columns()}), 1);
  check_options_alike(routine, fmt::format("inner_block = {}", inner_block));
  arguments.inner_block(inner_block);
  settle(blocks.v, Use::Qr);
  for (const Range& k : blocks_of(blocks.v, tau.rows(), inner_block)) {
    const Matrix<> v = blocks.panel(k);
    const Matrix<> gram = temporary(v, k.size, k.size).hermitian(Uplo::Upper);
    const Matrix<> own_tau = temporary(v, k.size, 1);
    blocks.each.push_back({k, temporary(v, k.size, k.size)});
    copy_tiles({}, tau.in_rows(k), own_tau);
    submit<Herk>(1, top_of(v).adjoint(), 0, gram);
    add_gram_tiles({}, 1, v.from(k.size, 0).adjoint(), 1, gram);
    submit<FormT>(gram, own_tau, blocks.each.back().t);
  }
  return Factors(std::make_shared<Blocks>(std::move(blocks)));
}

}  // namespace

std::vector<Range> blocks_of(const Matrix<>& v, Index count, Index inner_block) {
  constexpr Index widest = 512;
  return segments(count, {rows_of(v), columns_of(v)}, inner_block > 0 ? inner_block : widest);
}

void reflect_column(const Urgency& urgency, const Matrix<>& v, const Matrix<>& t, const Matrix<>& c) {
  if (is_one_tile(v) && is_one_tile(c)) {
    submit<Unmqr>(urgency.of(true), Side::Left, Op::NoTrans, v, t, c);
    return;
  }
  reflect(
      v, t, c, [&](Index rows, Index columns) { return temporary(c, rows, columns); },
      [&](const auto&... operands) { multiply_tiles(urgency, operands...); });
}

void apply_q(const Blocks& blocks, bool is_adjoint, const Matrix<>& c) {
  settle(c, Use::ApplyQ);
  const Index steps = std::ssize(blocks.each);
  for (Index step = 0; step < steps; ++step) {
    const auto& [k, t] = blocks.each[is_adjoint ? step : steps - 1 - step];
    reflect_all(step, blocks.panel(k), is_adjoint ? t.adjoint() : t, c.from(k.first, 0));
  }
}

void unmqr(Side side, Op op, const Factors& factors, const Matrix<>& c) {
  multiply_by_q("unmqr", false, side, op, factors, c);
}

void unmlq(Side side, Op op, const Factors& factors, const Matrix<>& c) {
  multiply_by_q("unmlq", true, side, op, factors, c);
}

void ungqr(const Factors& factors, const Matrix<>& q) { form_q("ungqr", false, factors, q); }

void unglq(const Factors& factors, const Matrix<>& q) { form_q("unglq", true, factors, q); }

void copy_tau(const Factors& factors, const Matrix<>& tau) {
  const Blocks& blocks = factors.blocks();
  Arguments arguments("copy_tau");
  arguments.input("a", blocks.v);
  arguments.output("tau", tau).general().sized(blocks.count(), 1);
  for (const auto& [k, t] : blocks.each) {
    const Matrix<> column = tau.in_rows(k);
    for (const Range& i : segments(k.size, {rows_of(column)}))
      submit<CopyDiagonal>(t.block(i, i), column.in_rows(i));
  }
}

Factors qr_factors(const Matrix<>& reflectors, const Matrix<>& tau, Index inner_block) {
  return adopt("qr_factors", false, reflectors, tau, inner_block);
}

Factors lq_factors(const Matrix<>& reflectors, const Matrix<>& tau, Index inner_block) {
  return adopt("lq_factors", true, reflectors, tau, inner_block);
}

}  // namespace basalt::tile
