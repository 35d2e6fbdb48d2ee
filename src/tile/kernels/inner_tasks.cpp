#include "tile/kernels/inner_tasks.hpp"

#include <basalt/blas.hpp>
#include <basalt/tile/runtime.hpp>
#include <basalt/tile/tasks.hpp>

#include <fmt/core.h>

#include "tile/kernels/entries.hpp"
#include "tile/kernels/products.hpp"

namespace basalt::tile {

void Her2k::run(Worker& worker, Number alpha, const Read<>& a, const Read<>& b, Number beta,
                const Update<>& c) {
  const Op mirror = c.structure() == Structure::Hermitian ? Op::ConjTrans : Op::Trans;
  const Block product = scratch_block(worker, c, c.rows(), c.rows());
  multiply(worker, alpha, a, b.applying(mirror), 0, product);
  combine(worker, 1, product, beta, c);
  combine(worker, 1, product.applying(mirror), 1, c);
}

double Her2k::flops(Shapes of) { return 2 * Herk::flops(of); }

void SubtractGram::run(Worker& worker, const Read<>& a, const Update<>& c) {
  const Range top{0, c.columns()};
  multiply(worker, -1, a.from(top.size, 0), a.in_rows(top).adjoint(), 1, c.from(top.size, 0));
  add_gram(worker, -1, a.in_rows(top), 1, c.in_rows(top).hermitian(Uplo::Lower));
}

double SubtractGram::flops(Shapes of) {
  return detail::product_flops(of[0].rows - of[1].columns / 2, of[1].columns, of[0].columns);
}

void Turn::run(Worker& worker, Op op, const Update<>& a) {
  with_scalar(precision_for(a.element()),
              [&]<class T>() { basalt::transpose(worker.queue(), op, stored<T>(a)); });
}

void Swap::run(Worker& worker, const Update<>& a, const Update<>& b) {
  const Block former = expanded(worker, a);
  assign(worker, b, a);
  assign(worker, former, b);
}

void Trtri::run(Worker& worker, const Update<>& a) {
  const Block inverse = scratch_block(worker, a, a.rows(), a.rows());
  fill(worker, 0, 1, inverse);
  apply_triangle(worker, Triangular::Solve, 1, a, inverse);
  assign(worker, inverse, a);
}

double Trtri::flops(Shapes of) { return 3 * Potrf::flops(of); }

void Lauum::run(Worker& worker, const Update<>& l) {
  add_gram(worker, 1, expanded(worker, l).adjoint(), 0, l.hermitian(Uplo::Lower));
}

void FormT::run(Worker& worker, const Update<>& gram, const Read<>& tau, const Write<>& t) {
  tile::run(worker, t.element(), sweep::ReflectorSystem{entries_of(gram), entries_of(tau), entries_of(t)});
  apply_triangle(worker, Triangular::Solve, 1, gram.triangular(Uplo::Upper, Diag::Unit), t);
}

void CopyDiagonal::run(Worker& worker, const Read<>& a, const Write<>& column) {
  tile::run(worker, a.element(),
            sweep::Combine{entries_of(column), diagonal_of(a), Scalars(Coefficient<double>(1)), {}});
}

void TraceMoves::run(Worker& worker, const Read<Pivot>& pivots, Index rows_before, Index rows,
                     const Write<Pivot>& moves) {
  tile::run(worker, Element::Int32,
            sweep::TraceMoves{pivots.data(), pivots.rows(), rows_before, rows,
                              static_cast<sweep::Move*>(moves.address())});
}

void MoveRows::run(Worker& worker, const Read<Pivot>& moves, bool is_backward,
                   const Tiles<Update<>>& column) {
  const Block top = column.front().in_rows({0, moves.columns() / 2});
  MoveOwnRows::run(worker, moves, is_backward, Read<>(expanded(worker, top)), Update<>(top), column);
}

void MoveOwnRows::run(Worker& worker, const Read<Pivot>& moves, bool is_backward, const Read<>& former,
                      const Update<>& top, const Tiles<Update<>>& tiles) {
  for (const Block& rows : merged_runs(std::vector<Block>(tiles.begin(), tiles.end()))) {
    tile::run(
        worker, top.element(),
        sweep::MoveRows{entries_of(rows), rows.first_row() - top.first_row(), entries_of(top),
                        entries_of(former), static_cast<const sweep::Move*>(moves.address()), is_backward});
  }
}

double MoveRows::seconds(Shapes of, DeviceKind kind) {
  const auto entries = static_cast<double>(of[0].columns * of[1].columns);
  return kind == DeviceKind::Cpu ? 3e-9 * entries : 1.5e-5 + 3e-11 * entries;
}

void MeasureColumns::run(Worker& worker, sweep::Measure measure, const Read<>& a,
                         const Update<double>& totals) {
  tile::run(worker, a.element(), sweep::Reduce{entries_of(a), measure, totals.data()});
}

void SumLogsOfDiagonal::run(Worker& worker, const Read<>& a, const Update<double>& total) {
  tile::run(worker, a.element(), sweep::Reduce{diagonal_of(a), sweep::Measure::SumOfLogs, total.data()});
}

void Deliver::cpu(Worker& /*worker*/, const Read<double>& value, double factor,
                  const std::shared_ptr<std::promise<double>>& promise) {
  promise->set_value(factor * value(0, 0));
}

void InspectCholesky::run(Worker& worker, const Read<>& a, Index first, const Update<Info>& info) {
  tile::run(worker, a.element(), sweep::Inspect{entries_of(a), first, 0, nullptr, info.data()});
}

void InspectLu::run(Worker& worker, const Read<>& a, const Read<Pivot>& pivots, Index first, Index rows,
                    const Update<Info>& info) {
  tile::run(worker, a.element(), sweep::Inspect{entries_of(a), first, rows, pivots.data(), info.data()});
}

void InspectRank::run(Worker& worker, const Tiles<Read<>>& columns, Index first, Index rows,
                      const Update<>& witness, const Update<Info>& info) {
  const Joined joined(worker, columns, true);
  tile::run(worker, witness.element(),
            sweep::InspectRank{entries_of(joined.block()), first, rows, witness.address(), info.data()});
}

void FindHuge::run(Worker& worker, const Read<>& a, const Update<>& is_huge) {
  tile::run(worker, a.element(), sweep::FindHuge{entries_of(a), is_huge.address()});
}

void Rescale::run(Worker& worker, const Read<>& is_huge, bool is_down, const Update<>& b) {
  tile::run(worker, b.element(), sweep::Rescale{entries_of(b), is_huge.address(), is_down});
}

void Report::cpu(Worker& worker, const Read<Info>& info, std::string_view routine, std::string_view fault,
                 const Write<>& gate) {
  const Info found = info(0, 0);
  if (found == bad_pivots)
    throw Failure(fmt::format("{}: the pivots are not those of getrf", routine), found);
  if (found != 0)
    throw Failure(fmt::format("{}: {}", routine, fmt::format(fmt::runtime(fault), found)), found);
  fill(worker, 1, 1, gate);
}

void Gate::run(Worker& worker, const Read<>& gate, const Update<>& b) {
  const Scalars factor = with_scalar(precision_for(b.element()), [&]<class T>() {
    return Scalars(per_member(static_cast<const T*>(gate.address())));
  });
  tile::run(worker, b.element(), sweep::Combine{entries_of(b), {}, {}, factor});
}

}  // namespace basalt::tile
