#include "batch/composed/composer.hpp"

namespace basalt {

void compose_cholesky(const Composer& composer, const DenseCall& call, const Variant& variant) {
  const Matrices a = Matrices::a_of(call);
  const Matrices b = Matrices::b_of(call);
  if (call.problem.routine == Routine::Potrf) {
    const Index half = first_half(a.rows, variant.block);
    const Matrices top = a.stored().first(half, half);
    const Matrices below = a.stored().first(a.rows, half).from(half, 0);
    const Matrices rest = a.stored().from(half, half);
    composer.run(recast(call, Routine::Potrf, top));
    composer.trsm(Uplo::Lower, Diag::NonUnit, top.conjugated(), below.transposed());
    composer.subtract_gram(below, rest);
    composer.run(recast(call, Routine::Potrf, rest));
    composer.run(Step::InspectCholesky, call);
  } else if (call.problem.routine == Routine::Potrs) {
    composer.run(Step::InspectCholesky, call);
    composer.trsm(Uplo::Lower, Diag::NonUnit, a, b);
    composer.trsm(Uplo::Upper, Diag::NonUnit, a.adjoint(), b);
  } else {
    composer.run(recast(call, Routine::Potrf, a));
    composer.run(recast(call, Routine::Potrs, a, b));
  }
}

}  // namespace basalt
