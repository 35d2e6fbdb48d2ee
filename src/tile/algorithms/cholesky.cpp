#include <basalt/tile/algorithms.hpp>
#include <basalt/tile/tasks.hpp>

#include "tile/algorithms/blas.hpp"
#include "tile/algorithms/verdict.hpp"
#include "tile/arguments.hpp"

namespace basalt::tile {
namespace {

/// U^H is the L of the same matrix.
Matrix<> lower_triangle(const Matrix<>& a) {
  const Matrix<> l = (a.uplo() == Uplo::Lower ? a : a.adjoint()).triangular(Uplo::Lower);
  settle(l, Use::Cholesky);
  return l;
}

std::vector<Range> diagonal_of(const Matrix<>& l) { return segments(l.rows(), {rows_of(l), columns_of(l)}); }

Verdict inspect(std::string_view routine, const Matrix<>& l) {
  Verdict verdict(routine, "the leading minor of order {} is not positive", l);
  for (const Range& k : diagonal_of(l)) submit<InspectCholesky>(l.block(k, k), k.first, verdict.info());
  verdict.report();
  return verdict;
}

void factor(const Matrix<>& l) {
  const std::vector<Range> diagonal = diagonal_of(l);
  // A task on the diagonal takes all rows that its tile has.
  const auto in_tile = [&](Range k) { return Range{k.first, l.general().from(k.first, 0)(0, 0).rows()}; };
  for (Index step = 0; const Range& k : diagonal) {
    submit<Potrf>(in_factorisation(step, step).of(true), l.block(in_tile(k), k));
    trsm_tiles(in_factorisation(step, step), 1, l.block(k, k),
               l.block(after(in_tile(k), l.rows()), k).adjoint());
    for (Index column = step + 1; column < std::ssize(diagonal); ++column) {
      const Range j = diagonal[column];
      const Range top = in_tile(j);
      const Range rest = after(top, l.rows());
      const Urgency urgency = in_factorisation(step, column);
      submit<SubtractGram>(urgency.of(true), l.block(top, k), l.block(top, j));
      multiply_tiles(urgency, -1, l.block(rest, k), l.block(j, k).adjoint(), 1, l.block(rest, j));
    }
    drop_copies(l.general().in_columns(k));
    ++step;
  }
}

void solve(const Verdict& verdict, const Matrix<>& l, const Matrix<>& b) {
  trsm_tiles({}, 1, l, b);
  trsm_tiles({}, 1, l.adjoint(), b);
  verdict.guard(b);
}

void invert_triangle(const Matrix<>& l) {
  for (const Range& k : diagonal_of(l)) {
    const Range below = after(k, l.rows());
    trsm_tiles({}, -1, l.block(k, k).adjoint(), l.block(below, k).adjoint());
    multiply_tiles({}, 1, l.block(below, k), l.general().block(k, before(k)), 1,
                   l.general().block(below, before(k)));
    trsm_tiles({}, 1, l.block(k, k), l.general().block(k, before(k)));
    submit<Trtri>(l.block(k, k));
    drop_copies(l);
  }
}

/// The lower triangle of L^H L.
void multiply_by_adjoint(const Matrix<>& l) {
  for (const Range& k : diagonal_of(l)) {
    const Matrix<> row = l.general().block(k, before(k));
    add_gram_tiles({}, 1, row.adjoint(), 1, l.block(before(k), before(k)).hermitian(Uplo::Lower));
    trmm_tiles({}, 1, l.block(k, k).adjoint(), row);
    submit<Lauum>(l.block(k, k));
    drop_copies(l);
  }
}

}  // namespace

void potrf(const Matrix<>& a) {
  Arguments("potrf").output("a", a).with({Structure::Hermitian});
  const Matrix<> l = lower_triangle(a);
  factor(l);
  inspect("potrf", l);
}

void potrs(const Matrix<>& factor, const Matrix<>& b) {
  Arguments arguments("potrs");
  arguments.input("factor", factor).with({Structure::Hermitian, Structure::Triangular}).square();
  arguments.output("b", b).general().sized(factor.rows(), Arguments::any);
  const Matrix<> l = lower_triangle(factor);
  solve(inspect("potrs", l), l, b);
}

void posv(const Matrix<>& a, const Matrix<>& b) {
  Arguments arguments("posv");
  arguments.output("a", a).with({Structure::Hermitian});
  arguments.output("b", b).general().sized(a.rows(), Arguments::any);
  const Matrix<> l = lower_triangle(a);
  factor(l);
  solve(inspect("posv", l), l, b);
}

void potri(const Matrix<>& factor) {
  Arguments("potri").output("factor", factor).with({Structure::Hermitian, Structure::Triangular}).square();
  const Matrix<> l = lower_triangle(factor);
  const Verdict verdict = inspect("potri", l);
  invert_triangle(l);
  multiply_by_adjoint(l);
  verdict.guard(l);
}

}  // namespace basalt::tile
