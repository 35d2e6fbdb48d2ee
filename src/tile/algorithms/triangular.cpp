#include <basalt/tile/algorithms.hpp>
#include <basalt/tile/tasks.hpp>

#include "tile/algorithms/blas.hpp"
#include "tile/arguments.hpp"
#include "tile/cuts.hpp"

namespace basalt::tile {
namespace {

/// The blocks of the diagonal, beginning at the end on which the others depend.
std::vector<Range> in_order_of_solve(const Matrix<>& a, const Matrix<>& b) {
  std::vector<Range> diagonal = segments(a.rows(), {rows_of(a), columns_of(a), rows_of(b)});
  if (a.uplo() == Uplo::Upper) std::ranges::reverse(diagonal);
  return diagonal;
}

/// The rows off the diagonal in block column k.
Range dependents(const Matrix<>& a, Range k) {
  return a.uplo() == Uplo::Lower ? after(k, a.rows()) : before(k);
}

void finish_step(const Matrix<>& a, const Matrix<>& b, Range k) {
  drop_copies(a.general().in_columns(k));
  drop_copies(b.in_rows(k));
}

template <class Task>
void apply_diagonal(const Urgency& urgency, Number alpha, const Matrix<>& a, const Matrix<>& b) {
  for (const Range& j : segments(b.columns(), {columns_of(b)}))
    submit<Task>(urgency.of(j.first == 0), alpha, a, b.in_columns(j));
}

void checked(std::string_view routine, decltype(trsm_tiles) apply, Side side, Number alpha, const Matrix<>& a,
             const Matrix<>& b) {
  const bool is_left = side == Side::Left;
  Arguments arguments(routine);
  arguments.side(side);
  arguments.input("a", a).triangular().square();
  arguments.output("b", b).general().sized(is_left ? a.rows() : Arguments::any,
                                           is_left ? Arguments::any : a.rows());
  arguments.scalar("alpha", alpha);
  if (alpha == 0.0) {
    set_tiles({}, 0, 0, b);
  } else {
    apply({}, alpha, is_left ? a : a.transposed(), is_left ? b : b.transposed());
  }
}

}  // namespace

void trmm_tiles(const Urgency& urgency, Number alpha, const Matrix<>& a, const Matrix<>& b) {
  std::vector<Range> diagonal = in_order_of_solve(a, b);
  std::ranges::reverse(diagonal);
  for (const Range& k : diagonal) {
    const Range rest = dependents(a, k);
    multiply_tiles(urgency, alpha, a.block(rest, k), b.in_rows(k), 1, b.in_rows(rest));
    apply_diagonal<Trmm>(urgency, alpha, a.block(k, k), b.in_rows(k));
    finish_step(a, b, k);
  }
}

void trsm_tiles(const Urgency& urgency, Number alpha, const Matrix<>& a, const Matrix<>& b) {
  Urgency of_update = urgency;
  for (const Range& k : in_order_of_solve(a, b)) {
    const Range rest = dependents(a, k);
    --of_update.priority;
    apply_diagonal<Trsm>(urgency, alpha, a.block(k, k), b.in_rows(k));
    multiply_tiles(of_update, -1, a.block(rest, k), b.in_rows(k), alpha, b.in_rows(rest));
    finish_step(a, b, k);
    alpha = 1;
  }
}

void trmm(Side side, Number alpha, const Matrix<>& a, const Matrix<>& b) {
  checked("trmm", trmm_tiles, side, alpha, a, b);
}

void trsm(Side side, Number alpha, const Matrix<>& a, const Matrix<>& b) {
  checked("trsm", trsm_tiles, side, alpha, a, b);
}

}  // namespace basalt::tile
