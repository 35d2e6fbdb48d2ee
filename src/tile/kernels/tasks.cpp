#include <basalt/dense.hpp>
#include <basalt/tile/tasks.hpp>

#include "core/halves.hpp"
#include "tile/arguments.hpp"
#include "tile/kernels/entries.hpp"
#include "tile/kernels/inner_tasks.hpp"
#include "tile/kernels/products.hpp"
#include "tile/kernels/reflect.hpp"

namespace basalt::tile {
namespace {

constexpr Index any = Arguments::any;

void run_triangular(std::string_view name, Worker& worker, Triangular action, Number alpha, const Block& a,
                    const Block& b) {
  Arguments arguments(name);
  arguments.block("a", a.window()).triangular().square();
  arguments.block("b", b.window()).general().sized(a.rows(), any);
  arguments.scalar("alpha", alpha);
  apply_triangle(worker, action, alpha, a, b);
}

/// Halving the whole trapezoid takes half the steps of factoring its top and then solving for the rest.
void factor_cholesky(Worker& worker, const Block& l) {
  constexpr Index leaf = 128;
  const Index n = l.columns();
  if (n > leaf && worker.kind() == DeviceKind::Cuda) {
    const Index half = first_half(n, leaf);
    factor_cholesky(worker, l.in_columns({0, half}));
    SubtractGram::run(worker, Read<>(l.in_columns({0, half}).from(half, 0)), Update<>(l.from(half, half)));
    factor_cholesky(worker, l.from(half, half));
    return;
  }
  // The factor of a transposed or conjugated matrix is the factor, transposed or conjugated.
  const Block top = l.in_rows({0, n});
  const Block plain = top.window().is_transposed ? top.transposed() : top;
  Info* const info = worker.scratch<Info>(1);
  with_scalar(precision_for(l.element()),
              [&]<class T>() { basalt::potrf(worker.queue(), plain.uplo(), stored<T>(plain), {info, 1}); });
  run(worker, l.element(), sweep::SpoilFactor{entries_of(top), info});
  apply_triangle(worker, Triangular::Solve, 1, top, l.from(n, 0).adjoint());
}

void reflect_block(Worker& worker, const Block& v, const Block& t, const Block& c) {
  reflect(
      v, t, c, [&](Index rows, Index columns) { return scratch_block(worker, c, rows, columns); },
      [&](auto... operands) { multiply(worker, operands...); });
}

void factor_qr_at_once(Worker& worker, const Block& a, const Block& t) {
  const Index count = a.columns();
  const Block tau = scratch_block(worker, a, count, 1);
  with_scalar(precision_for(a.element()), [&]<class T>() {
    const auto routine = a.window().is_transposed ? basalt::gelqf<T> : basalt::geqrf<T>;
    routine(worker.queue(), stored<T>(a), {single(static_cast<T*>(tau.address())), count});
  });
  const Block gram = scratch_block(worker, a, count, count).hermitian(Uplo::Upper);
  const Block rest = a.from(count, 0);
  add_gram(worker, 1, top_of(a).adjoint(), 0, gram);
  // A GPU's gemm shares out a long sum, and its herk does not.
  if (worker.kind() == DeviceKind::Cuda) {
    multiply(worker, 1, rest.adjoint(), rest, 1, gram);
  } else {
    add_gram(worker, 1, rest.adjoint(), 1, gram);
  }
  FormT::run(worker, Update<>(gram), Read<>(tau), Write<>(t));
}

/// A very tall panel goes by halves, which pass over it less often and need no copy of their reflectors.
void factor_qr(Worker& worker, const Block& a, const Block& t) {
  constexpr Index strip = 32;
  constexpr Index very_tall = 100'000;
  if (a.columns() <= strip || a.rows() < very_tall) return factor_qr_at_once(worker, a, t);
  const Range left{0, first_half(a.columns(), strip)};
  const Range right{left.size, a.columns() - left.size};
  const Block v1 = a.in_columns(left);
  const Block v2 = a.from(left.size, left.size);
  factor_qr(worker, v1, t.block(left, left));
  reflect_block(worker, v1, t.block(left, left).adjoint(), a.in_columns(right));
  factor_qr(worker, v2, t.block(right, right));
  // T12 = -T11 V1^H V2 T22.
  const Block overlap = scratch_block(worker, a, left.size, right.size);
  const Block weighted = scratch_block(worker, a, left.size, right.size);
  multiply(worker, 1, v1.in_rows(right).adjoint(), top_of(v2), 0, overlap);
  multiply(worker, 1, v1.from(right.end(), 0).adjoint(), v2.from(right.size, 0), 1, overlap);
  multiply(worker, 1, overlap, t.block(right, right), 0, weighted);
  multiply(worker, -1, t.block(left, left), weighted, 0, t.block(left, right));
  fill(worker, 0, 0, t.block(right, left));
}

void factor_column(std::string_view name, Worker& worker, const std::vector<Block>& column, const Block& t) {
  const Joined joined(worker, merged_runs(column), true);
  const Block& a = joined.block();
  Arguments arguments(name);
  arguments.block("a", a.window()).sized(std::max(a.rows(), a.columns()), any);
  arguments.block("t", t.window()).general().sized(a.columns(), a.columns());
  factor_qr(worker, a, t);
  joined.write_back();
}

void apply_q(std::string_view name, Worker& worker, Side side, Op op, const Block& v, const Block& t,
             const Block& c) {
  const Block target = side == Side::Left ? c : c.adjoint();
  Arguments arguments(name);
  arguments.block("v", v.window()).general().sized(std::max(v.rows(), v.columns()), any);
  arguments.block("t", t.window()).sized(v.columns(), v.columns());
  arguments.block("c", target.window()).general().sized(v.rows(), any);
  arguments.side(side);
  arguments.op(op, false);
  reflect_block(worker, v, (op == Op::NoTrans) == (side == Side::Left) ? t : t.adjoint(), target);
}

}  // namespace

void Set::run(Worker& worker, Number off_diagonal, Number diagonal, const Write<>& b) {
  Arguments arguments(name);
  arguments.block("b", b.window());
  arguments.scalars(off_diagonal, diagonal);
  fill(worker, off_diagonal, diagonal, b);
}

void Add::run(Worker& worker, Number alpha, const Read<>& a, Number beta, const Update<>& b) {
  Arguments arguments(name, alpha == 1.0 && beta == 0.0);
  arguments.block("a", a.window());
  arguments.block("b", b.window()).sized(a.rows(), a.columns());
  arguments.scalars(alpha, beta);
  combine(worker, alpha, a, beta, b);
}

void Gemm::run(Worker& worker, Number alpha, const Read<>& a, const Read<>& b, Number beta,
               const Update<>& c) {
  Arguments arguments(name);
  arguments.block("a", a.window());
  arguments.block("b", b.window()).sized(a.columns(), any);
  arguments.block("c", c.window()).sized(a.rows(), b.columns());
  arguments.scalars(alpha, beta);
  multiply(worker, alpha, a, b, beta, c);
}

void Herk::run(Worker& worker, Number alpha, const Read<>& a, Number beta, const Update<>& c) {
  Arguments arguments(name);
  arguments.block("a", a.window());
  arguments.block("c", c.window()).with({Structure::Hermitian, Structure::Symmetric}).sized(a.rows(), any);
  arguments.scalars(alpha, beta);
  add_gram(worker, alpha, a, beta, c);
}

void Trmm::run(Worker& worker, Number alpha, const Read<>& a, const Update<>& b) {
  run_triangular(name, worker, Triangular::Multiply, alpha, a, b);
}

void Trsm::run(Worker& worker, Number alpha, const Read<>& a, const Update<>& b) {
  run_triangular(name, worker, Triangular::Solve, alpha, a, b);
}

void Potrf::run(Worker& worker, const Update<>& a) {
  const Block l = (a.uplo() == Uplo::Lower ? Block(a) : a.adjoint()).triangular(Uplo::Lower);
  Arguments arguments(name);
  arguments.block("a", a.window()).with({Structure::Hermitian, Structure::Triangular});
  arguments.block("a", l.window()).sized(std::max(l.rows(), l.columns()), any);
  factor_cholesky(worker, l);
}

void Getrf::run(Worker& worker, const Tiles<Update<>>& a, const Write<Pivot>& pivots, Index rows_before) {
  const Joined joined(worker, a, false);
  const Block& panel = joined.block();
  const Index count = std::min(panel.rows(), panel.columns());
  Arguments(name).block("a", panel.window());
  Arguments::Added(name, "pivots", pivots.window()).sized(count, 1);
  with_scalar(precision_for(panel.element()), [&]<class T>() {
    basalt::getrf(worker.queue(), stored<T>(panel), {single(pivots.data()), count},
                  {worker.scratch<Info>(1), 1});
  });
  if (rows_before != 0)
    tile::run(worker, Element::Int32, sweep::ShiftPivots{pivots.data(), count, rows_before});
  joined.write_back();
}

void Geqrt::run(Worker& worker, const Tiles<Update<>>& a, const Write<>& t) {
  factor_column(name, worker, {a.begin(), a.end()}, t);
}

void Gelqt::run(Worker& worker, const Tiles<Update<>>& a, const Write<>& t) {
  std::vector<Block> column;
  for (const Block& tile : a) column.push_back(tile.adjoint());
  factor_column(name, worker, column, t);
}

void Unmqr::run(Worker& worker, Side side, Op op, const Read<>& v, const Read<>& t, const Update<>& c) {
  apply_q(name, worker, side, op, v, t, c);
}

// The Q of LQ is the adjoint of that of the adjoint's QR.
void Unmlq::run(Worker& worker, Side side, Op op, const Read<>& v, const Read<>& t, const Update<>& c) {
  apply_q(name, worker, side, op, v.adjoint(), t.adjoint(), c);
}

}  // namespace basalt::tile
