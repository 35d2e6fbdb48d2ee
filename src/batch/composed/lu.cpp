#include <algorithm>

#include "batch/composed/composer.hpp"

namespace basalt {
namespace {

void swap(const Composer& composer, Step step, const DenseCall& pivoted, Index swaps, const Matrices& b) {
  DenseCall call = recast(pivoted, Routine::Getrf, b, b);
  call.problem.k = swaps;
  composer.run(step, call);
}

void factor_in_halves(const Composer& composer, const DenseCall& call, Index block) {
  const Matrices a = Matrices::a_of(call);
  const Index steps = std::min(a.rows, a.columns);
  const Index half = first_half(steps, block);
  const Matrices left = a.first(a.rows, half);
  const Matrices right = a.from(0, half);
  const Matrices top_right = right.first(half, right.columns);
  composer.run(recast(call, Routine::Getrf, left));
  swap(composer, Step::Swap, call, half, right);
  composer.trsm(Uplo::Lower, Diag::Unit, a.first(half, half), top_right);
  composer.gemm(-1, left.from(half, 0), top_right, 1, a.from(half, half));

  DenseCall rest = recast(call, Routine::Getrf, a.from(half, half));
  rest.pivots = call.pivots.shifted(half, sizeof(Pivot));
  composer.run(rest);
  swap(composer, Step::Swap, rest, steps - half, left.from(half, 0));
  rest.problem.m = half;
  rest.problem.k = steps - half;
  composer.run(Step::ShiftPivots, rest);
  if (composer.is_whole(call))
    composer.run(Step::InspectLu, recast(call, Routine::Getrf, a.first(a.rows, steps)));
}

void solve(const Composer& composer, const DenseCall& call) {
  const Matrices a = Matrices::a_of(call);
  const Matrices b = Matrices::b_of(call);
  composer.run(Step::InspectLu, call);
  if (call.problem.op == Op::NoTrans) {
    swap(composer, Step::Swap, call, a.rows, b);
    composer.trsm(Uplo::Lower, Diag::Unit, a, b);
    composer.trsm(Uplo::Upper, Diag::NonUnit, a, b);
  } else {
    const Matrices turned = a.transposed().conjugated(call.problem.op == Op::ConjTrans);
    composer.trsm(Uplo::Lower, Diag::NonUnit, turned, b);
    composer.trsm(Uplo::Upper, Diag::Unit, turned, b);
    swap(composer, Step::SwapBack, call, a.rows, b);
  }
}

/// Solves X A = I, which like LAPACK's getri makes the left residual small.
void invert(const Composer& composer, const DenseCall& factored, const Matrices& x) {
  composer.set(Step::Identity, x);
  DenseCall call = recast(factored, Routine::Getrs, Matrices::a_of(factored), x.transposed());
  call.problem.op = Op::Trans;
  const Matrices turned = Matrices::a_of(call).transposed();
  if (!composer.outgrows_cache(turned)) {
    composer.run(call);
    return;
  }
  // Strip by strip, the first solve skips most of the identity's zeros.
  constexpr Index strips = 8;
  const Index n = x.rows;
  const Index width = first_half(2 * n / strips, 96);
  composer.run(Step::InspectLu, call);
  for (Index first = 0; first < n; first += width) {
    composer.trsm(Uplo::Lower, Diag::NonUnit, turned.from(first, first),
                  x.transposed().from(first, first).first(n - first, std::min(width, n - first)));
  }
  composer.trsm(Uplo::Upper, Diag::Unit, turned, x.transposed());
  swap(composer, Step::SwapBack, call, n, x.transposed());
}

}  // namespace

void compose_lu(Composer composer, const DenseCall& call, const Variant& variant) {
  const Routine routine = call.problem.routine;
  const Matrices a = Matrices::a_of(call);
  if (routine == Routine::Getrf) {
    factor_in_halves(composer, call, variant.block);
  } else if (routine == Routine::Getrs) {
    solve(composer, call);
  } else if (routine == Routine::Gesv) {
    composer.run(recast(call, Routine::Getrf, a));
    composer.run(recast(call, Routine::Getrs, a, Matrices::b_of(call)));
  } else {
    DenseCall copy = recast(call, Routine::Getrf, composer.take_like(a));
    composer.set(Step::Copy, Matrices::a_of(copy), a);
    if (routine == Routine::Inverse) {
      copy.pivots = composer.take_pivots(a.rows);
      composer.run(copy);
      if (call.log_abs != nullptr || call.sign != nullptr) composer.run(Step::Determinant, copy);
    }
    invert(composer, copy, routine == Routine::Inverse ? Matrices::b_of(call) : a);
  }
}

}  // namespace basalt
