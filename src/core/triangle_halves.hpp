// trmm and trsm as two of half the order, with a gemm between them.
#pragma once

#include <utility>

#include "core/calls.hpp"
#include "core/halves.hpp"

namespace basalt {

/// Hands `start` the calls that make up `call`, in order: gemms, and triangles of at most `leaf_rows`. A
/// member of a solve whose alpha is 0 would still read A.
template <class Start>
class TriangleHalves {
 public:
  TriangleHalves(const BlasCall& call, Index leaf_rows, Start start)
      : call_(call), leaf_rows_(leaf_rows), start_(std::move(start)) {}

  void run() const { run({0, call_.problem.m}, call_.alpha); }

 private:
  struct Rows {
    Index first;
    Index count;
  };

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the order
  void run(Rows rows, const Scalars& alpha) const {
    if (rows.count <= leaf_rows_) {
      const Operand c = from(call_.c, rows.first, 0);
      BlasCall part{call_.problem, from(call_.a, rows.first, rows.first), c, c, alpha, {}};
      part.problem.m = part.problem.k = rows.count;
      start_(part);
      return;
    }
    const Rows top{rows.first, first_half(rows.count, leaf_rows_)};
    const Rows bottom{top.first + top.count, rows.count - top.count};
    const bool is_lower = call_.problem.uplo == Uplo::Lower;
    const Rows free = is_lower ? top : bottom;
    const Rows dependent = is_lower ? bottom : top;
    const Scalars one(Coefficient<double>(1));
    if (call_.problem.routine == Routine::Trsm) {
      run(free, alpha);
      update(dependent, free, Scalars(Coefficient<double>(-1)), alpha);
      run(dependent, one);
    } else {
      run(dependent, alpha);
      update(dependent, free, alpha, one);
      run(free, alpha);
    }
  }

  [[nodiscard]] Operand from(Operand operand, Index i, Index j) const {
    operand.members = operand.members.shifted(i * operand.row_step + j * operand.column_step,
                                              bytes_of(call_.problem.precision));
    return operand;
  }

  /// C(target) = alpha A(target, source) C(source) + beta C(target).
  void update(Rows target, Rows source, const Scalars& alpha, const Scalars& beta) const {
    BlasCall product{call_.problem,
                     from(call_.a, target.first, source.first),
                     from(call_.c, source.first, 0),
                     from(call_.c, target.first, 0),
                     alpha,
                     beta};
    Problem& problem = product.problem;
    problem.routine = Routine::Gemm;
    problem.m = target.count;
    problem.k = source.count;
    // gemm's C is stored by columns.
    if (problem.side == Side::Right) {
      product = {problem, product.b.transposed(), product.a.transposed(), product.c.transposed(), alpha,
                 beta};
      std::swap(problem.m, problem.n);
      problem.side = Side::Left;
    }
    start_(product);
  }

  BlasCall call_;
  Index leaf_rows_;
  Start start_;
};

}  // namespace basalt
