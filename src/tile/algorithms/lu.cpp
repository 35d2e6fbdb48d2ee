#include <basalt/tile/algorithms.hpp>
#include <basalt/tile/tasks.hpp>

#include "tile/algorithms/blas.hpp"
#include "tile/algorithms/verdict.hpp"
#include "tile/arguments.hpp"
#include "tile/runtime/across_ranks.hpp"
#include "tile/runtime/machine.hpp"

namespace basalt::tile {
namespace {

/// The row swaps of one step, in a form that each column of tiles can make at once.
class RowSwaps {
 public:
  RowSwaps(const TaskOptions& options, const Matrix<Pivot>& pivots, Range step, Index rows)
      : first_(step.first), count_(step.size), moves_(temporary<Pivot>(3, 2 * step.size)) {
    submit<TraceMoves>(options, pivots.in_rows(step), first_, rows, moves_);
  }

  /// `column` has all rows.
  void apply(const TaskOptions& options, const Matrix<>& column, bool is_backward = false) const {
    const Matrix<> rows = column.from(first_, 0);
    const std::vector<int> ranks = ranks_of(rows);
    if (ranks.size() < 2) {
      submit<MoveRows>(options, moves_, is_backward, rows);
      return;
    }
    // Only the top rows travel, to each other rank and back. The first two ranks can see what they held
    // before.
    const Matrix<> top = rows.in_rows({0, count_});
    TaskOptions placed = options;
    const std::array formers{temporary(top, count_, top.columns()), temporary(top, count_, top.columns())};
    for (std::size_t turn = 0; turn < formers.size(); ++turn) {
      placed.rank = ranks[turn];
      submit<Add>(placed, 1, top, 0, Target{formers[turn], true});
    }
    // The top's owner comes last, so that the second rank's copy serves it twice.
    for (std::size_t turn = 1; turn <= ranks.size(); ++turn) {
      placed.rank = ranks[turn % ranks.size()];
      submit<MoveOwnRows>(placed, moves_, is_backward, formers[turn == 1 ? 1 : 0], top,
                          OwnedBy{rows, *placed.rank});
    }
  }

 private:
  Index first_;
  Index count_;
  Matrix<Pivot> moves_;
};

std::vector<Range> steps_of(const Matrix<>& a, const Matrix<>& pivots) {
  return segments(pivots.rows(), {rows_of(a), columns_of(a), rows_of(pivots)});
}

class Factorisation {
 public:
  Factorisation(Matrix<> a, Matrix<Pivot> pivots) : a_(std::move(a)), pivots_(std::move(pivots)) {}

  void run() const { eliminate(steps_of(a_, pivots_), {0, a_.columns()}, std::nullopt); }

 private:
  /// Takes `steps` within some columns. Those of one panel all have its urgency.
  void eliminate(std::span<const Range> steps, Range columns, const std::optional<Urgency>& of_panel) const {
    std::vector<RowSwaps> swaps;
    for (Index step = 0; const Range& k : steps) {
      const Range below = after(k, a_.rows());
      const Urgency leading = of_panel.value_or(in_factorisation(step, step));
      const auto factor = [&] { factor_panel(leading, k); };
      of_panel ? factor() : on_one_rank(a_.in_columns(k).from(k.first, 0), leading.of(true).priority, factor);
      swaps.emplace_back(leading.of(true), pivots_, k, a_.rows());
      for (Index column = step; const Range& j : by_tiles(after(k, columns.end()))) {
        const Urgency urgency = of_panel.value_or(in_factorisation(step, ++column));
        swaps.back().apply(urgency.of(true), a_.in_columns(j));
        submit<Trsm>(urgency.of(true), 1, a_.block(k, k).triangular(Uplo::Lower, Diag::Unit), a_.block(k, j));
        multiply_tiles(urgency, -1, a_.block(below, k), a_.block(k, j), 1, a_.block(below, j));
      }
      if (!of_panel) {
        drop_copies(a_.in_columns(k));
        drop_copies(a_.in_rows(k));
      }
      ++step;
    }
    const Urgency last = of_panel.value_or(Urgency{.priority = -a_.tile_columns() - std::ssize(steps)});
    for (std::size_t step = 0; step < steps.size(); ++step) {
      for (const Range& j : by_tiles({columns.first, steps[step].first - columns.first}))
        swaps[step].apply(last.of(true), a_.in_columns(j));
    }
  }

  [[nodiscard]] std::vector<Range> by_tiles(Range columns, Index longest = 0) const {
    std::vector<Range> pieces = segments(columns.size, {columns_of(a_.in_columns(columns))}, longest);
    for (Range& piece : pieces) piece.first += columns.first;
    return pieces;
  }

  /// One core would be too slow for a whole panel, so it takes strips, and the others share the updates.
  void factor_panel(const Urgency& urgency, Range k) const {
    const Matrix<> panel = a_.block({k.first, a_.rows() - k.first}, k);
    const Machine machine = current_machine();
    // Across ranks, a copy of the whole panel would also weigh on each rank's smaller share.
    const bool is_shared = machine.width() > 2 || (machine.ranks > 1 && machine.gpus == 0);
    Index strip = panel.tile_rows() > 1 && is_shared ? 32 : k.size;
    if (is_long_to_copy(panel)) strip = std::min(strip, (a_.columns() + 5) / 6);
    if (k.size <= strip) {
      submit<Getrf>(for_panel(urgency.of(true), panel), panel, pivots_.in_rows(k), k.first);
      return;
    }
    eliminate(by_tiles(k, strip), k, urgency);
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
