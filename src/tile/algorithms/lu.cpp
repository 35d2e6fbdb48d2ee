#include <basalt/tile/algorithms.hpp>
#include <basalt/tile/tasks.hpp>

#include "tile/algorithms/blas.hpp"
#include "tile/algorithms/verdict.hpp"
#include "tile/arguments.hpp"
#include "tile/runtime/machine.hpp"

namespace basalt::tile {
namespace {

/// The row swaps of one step, in a form that each column of tiles can make at once.
class RowSwaps {
 public:
  RowSwaps(const TaskOptions& options, const Matrix<Pivot>& pivots, Range step, Index rows)
      : first_(step.first), moves_(3, 2 * step.size, {3, 2 * step.size}) {
    submit<TraceMoves>(options, pivots.in_rows(step), first_, rows, moves_);
  }

  /// `column` has all rows.
  void apply(const TaskOptions& options, const Matrix<>& column, bool is_backward = false) const {
    submit<MoveRows>(options, moves_, is_backward, column.from(first_, 0));
  }

 private:
  Index first_;
  Matrix<Pivot> moves_;
};

std::vector<Range> steps_of(const Matrix<>& a, const Matrix<>& pivots) {
  return segments(pivots.rows(), {rows_of(a), columns_of(a), rows_of(pivots)});
}

class Factorisation {
 public:
  Factorisation(Matrix<> a, Matrix<Pivot> pivots) : a_(std::move(a)), pivots_(std::move(pivots)) {}

  void run() const {
    std::vector<Range> columns = steps_of(a_, pivots_);
    const Index steps = std::ssize(columns);
    const Matrix<> right = a_.from(0, pivots_.rows());
    for (const Range& j : segments(right.columns(), {columns_of(right)}))
      columns.push_back({pivots_.rows() + j.first, j.size});
    eliminate(columns, steps, in_factorisation);
  }

 private:
  /// Takes the first `steps` of `columns` as panels. `urgency_of` is as in_factorisation.
  void eliminate(std::span<const Range> columns, Index steps,
                 const std::function<Urgency(Index, Index, Index)>& urgency_of) const {
    std::vector<RowSwaps> swaps;
    for (Index step = 0; step < steps; ++step) {
      const Range k = columns[step];
      const Range below = after(k, a_.rows());
      factor_panel(urgency_of(step, step, 1), k);
      swaps.emplace_back(urgency_of(step, step, 1).of(true), pivots_, k, a_.rows());
      for (Index column = step + 1; column < std::ssize(columns); ++column) {
        const Range j = columns[column];
        const Urgency urgency = urgency_of(step, column, 1);
        swaps.back().apply(urgency.of(true), a_.in_columns(j));
        submit<Trsm>(urgency.of(true), 1, a_.block(k, k).triangular(Uplo::Lower, Diag::Unit), a_.block(k, j));
        multiply_tiles(urgency, -1, a_.block(below, k), a_.block(k, j), 1, a_.block(below, j));
      }
    }
    for (Index column = 0; column < steps; ++column) {
      for (Index step = column + 1; step < steps; ++step)
        swaps[step].apply(urgency_of(steps, 2 * steps + 2, 1).of(true), a_.in_columns(columns[column]));
    }
  }

  /// One core would be too slow for a whole panel, so it takes strips, and the others share the updates.
  void factor_panel(const Urgency& urgency, Range k) const {
    const Matrix<> panel = a_.block({k.first, a_.rows() - k.first}, k);
    Index strip = panel.tile_rows() > 1 && current_machine().width() > 2 ? 64 : k.size;
    // A copy of the whole panel would be much of a thin matrix.
    if (is_scattered(panel)) strip = std::min(strip, (a_.columns() + 5) / 6);
    if (k.size <= strip) {
      submit<Getrf>(urgency.of(true), panel, pivots_.in_rows(k), k.first);
      return;
    }
    std::vector<Range> strips = segments(k.size, {}, strip);
    for (Range& each : strips) each.first += k.first;
    eliminate(strips, std::ssize(strips), [&](Index, Index, Index) { return urgency; });
  }

  Matrix<> a_;
  Matrix<Pivot> pivots_;
};

Verdict inspect(std::string_view routine, const Matrix<>& a, const Matrix<Pivot>& pivots) {
  Verdict verdict(routine, "the matrix is singular: pivot {} is zero", a);
  for (const Range& k : steps_of(a, pivots))
    submit<InspectLu>(a.block(k, k), pivots.in_rows(k), k.first, a.rows(), verdict.info());
  verdict.report();
  return verdict;
}

void permute(const Matrix<Pivot>& pivots, const Matrix<>& b, bool is_backward) {
  // Tracing costs the square of a step's length.
  constexpr Index longest_step = 512;
  std::vector<Range> steps = segments(b.empty() ? 0 : b.rows(), {rows_of(b), rows_of(pivots)}, longest_step);
  if (is_backward) std::ranges::reverse(steps);
  for (const Range& k : steps) {
    const RowSwaps swaps({}, pivots, k, b.rows());
    for (const Range& j : segments(b.columns(), {columns_of(b)}))
      swaps.apply({}, b.in_columns(j), is_backward);
  }
}

void solve(const Verdict& verdict, Op op, const Matrix<>& a, const Matrix<Pivot>& pivots, const Matrix<>& b) {
  const Matrix<> l = a.triangular(Uplo::Lower, Diag::Unit).applying(op);
  const Matrix<> u = a.triangular(Uplo::Upper).applying(op);
  const bool is_plain = op == Op::NoTrans;
  if (is_plain) permute(pivots, b, false);
  trsm_tiles({}, 1, is_plain ? l : u, b);
  trsm_tiles({}, 1, is_plain ? u : l, b);
  if (!is_plain) permute(pivots, b, true);
  verdict.guard(b);
}

void prepare(Arguments& arguments, const Matrix<>& a, const Matrix<Pivot>& pivots, bool writes) {
  arguments.pivots(pivots, writes).sized(std::min(a.rows(), a.columns()), 1);
  settle(a, Use::Lu);
  settle_as_one_tile(pivots);
}

}  // namespace

void getrf(const Matrix<>& a, const Matrix<Pivot>& pivots) {
  Arguments arguments("getrf");
  arguments.output("a", a).general();
  prepare(arguments, a, pivots, true);
  if (a.empty()) return;
  Factorisation(a, pivots).run();
  inspect("getrf", a, pivots);
}

void getrs(Op op, const Matrix<>& factors, const Matrix<Pivot>& pivots, const Matrix<>& b) {
  Arguments arguments("getrs");
  arguments.input("factors", factors).general().square();
  arguments.output("b", b).general().sized(factors.rows(), Arguments::any);
  arguments.op(op);
  prepare(arguments, factors, pivots, false);
  solve(inspect("getrs", factors, pivots), op, factors, pivots, b);
}

void gesv(const Matrix<>& a, const Matrix<Pivot>& pivots, const Matrix<>& b) {
  Arguments arguments("gesv");
  arguments.output("a", a).general().square();
  arguments.output("b", b).general().sized(a.rows(), Arguments::any);
  prepare(arguments, a, pivots, true);
  Factorisation(a, pivots).run();
  solve(inspect("gesv", a, pivots), Op::NoTrans, a, pivots, b);
}

}  // namespace basalt::tile
