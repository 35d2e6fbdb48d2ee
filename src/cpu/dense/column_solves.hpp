// getrs and potrs on one right-hand side at a time, with the factors where the caller has them.
#pragma once

#include "cpu/blas/blocks.hpp"
#include "cpu/dense/column_algebra.hpp"
#include "cpu/dense/divisor_of.hpp"
#include "cpu/dense/outcome.hpp"
#include "cpu/dense/row_swaps.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
class ColumnSolves {
  using Algebra = ColumnAlgebra<T>;
  static constexpr Index step = 8;

 public:
  /// `x` has room for a column.
  ColumnSolves(const DenseCall& call, T* x) : call_(call), n_(call.problem.n), x_(x) {}

  /// Meanwhile fetches `next_bytes` of the next member's A.
  void solve(Index member, Index next_bytes) {
    const Problem& problem = call_.problem;
    const bool is_lu = is_dense_lu(problem.routine);
    const OperandView<T> b(call_.b, member);
    const Info info =
        inspect<T>(SingleThread{}, is_lu ? Step::InspectLu : Step::InspectCholesky, call_, member);
    if (call_.info != nullptr) call_.info[member] = info;
    if (info != 0) return spoil(b, n_, problem.nrhs);
    ahead_ = {};
    if (next_bytes > 0) ahead_.add(call_.a.members.at<T>(member + 1), next_bytes);
    ahead_.spread_over(2 * problem.nrhs * divide_up(n_, step), 0);

    // A conjugated matrix is left as it is: its system is the conjugate of one without.
    const OperandView<T> a = stored_a<T>(call_, member);
    const bool conjugates = (problem.op == Op::ConjTrans) != call_.a.conjugate;
    for (Index j = 0; j < problem.nrhs; ++j) {
      for (Index i = 0; i < n_; ++i) x_[i] = conjugate_if(conjugates, b.stored(i, j));
      is_lu ? solve_lu(a, call_.pivots.at<Pivot>(member)) : solve_cholesky(a);
      for (Index i = 0; i < n_; ++i) b.stored(i, j) = conjugate_if(conjugates == is_lu, x_[i]);
    }
  }

 private:
  void solve_lu(const OperandView<T>& a, const Pivot* pivots) {
    const bool is_plain = call_.problem.op == Op::NoTrans;
    if (is_plain) exchange_rows(column_major(x_, n_), n_, 1, pivots, 0, n_);
    substitute(is_plain ? a : a.transposed(), true, !is_plain);
    substitute(is_plain ? a : a.transposed(), false, is_plain);
    if (!is_plain) exchange_rows(column_major(x_, n_), n_, 1, pivots, 0, n_, true);
  }

  /// Leaves the solution conjugated.
  void solve_cholesky(const OperandView<T>& l) {
    substitute(l, true, true);
    for (Index i = 0; is_complex<T> && i < n_; ++i) x_[i] = conjugate_if(true, x_[i]);
    substitute(l.transposed(), false, true);
  }

  /// Goes along whichever of the triangle's rows and columns are contiguous.
  void substitute(const OperandView<T> t, bool is_lower, bool has_diagonal) {
    const Index blocks = divide_up(n_, step);
    for (Index turn = 0; turn < blocks; ++turn) {
      ahead_.long_step();
      const Index top = (is_lower ? turn : blocks - 1 - turn) * step;
      const Index bottom = std::min(top + step, n_);
      const Index size = bottom - top;
      if (t.row_step != 1 && turn > 0) {
        const Index solved = is_lower ? 0 : bottom;
        std::array<T, step> sums;
        Algebra::dots({&t.stored(top, solved), t.row_step}, x_ + solved, false, is_lower ? top : n_ - bottom,
                      size, sums.data());
        for (Index i = 0; i < size; ++i) x_[top + i] = x_[top + i] - sums[i];
      }
      const Index start = is_lower ? top : bottom - 1;
      const Index direction = is_lower ? 1 : -1;
      const OperandView<T> corner(&t.stored(start, start), direction * t.row_step, direction * t.column_step,
                                  false);
      substitute_corner(corner, x_ + start, direction, size, has_diagonal);
      if (t.row_step == 1 && turn + 1 < blocks) {
        const Index unsolved = is_lower ? bottom : 0;
        Algebra::combine(x_ + unsolved, {&t.stored(unsolved, top), t.column_step},
                         column_major(x_ + top, step), is_lower ? n_ - bottom : top, size, {1, T(1)});
      }
    }
  }

  static BASALT_INLINE void substitute_corner(const OperandView<T>& l, T* x, Index direction, Index size,
                                              bool has_diagonal) {
    std::array<T, step> solved{};
    BASALT_UNROLL
    for (int i = 0; i < step; ++i) {
      if (i >= size) break;
      T rest = x[i * direction];
      BASALT_UNROLL
      for (int q = 0; q < i; ++q) rest = minus_product(rest, l.stored(i, q), solved[q]);
      x[i * direction] = solved[i] = has_diagonal ? divisor_of(l.stored(i, i)).divide(rest) : rest;
    }
  }

  const DenseCall& call_;
  Index n_;
  T* x_;
  Prefetcher<1> ahead_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
