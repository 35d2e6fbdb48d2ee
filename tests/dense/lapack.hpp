// LAPACK in complex doubles, which for real entries gives what the real routines do.
#pragma once

#include <vector>

#include "support/matrix.hpp"

namespace basalt::test::dense::lapack {

/// op(A) op(B).
Matrix product(const Matrix& a, const Matrix& b, Op op_a = Op::NoTrans, Op op_b = Op::NoTrans);

std::vector<Pivot> getrf(Matrix& a);
Matrix getrs(const Matrix& factors, const std::vector<Pivot>& pivots, Matrix b);
void potrf(Uplo uplo, Matrix& a);
Info gtsv_info(Matrix lower, Matrix diagonal, Matrix upper);

/// geqrf or gelqf. Returns tau.
Matrix factor_qr(bool is_lq, Matrix& a);
/// unmqr or unmlq.
Matrix apply_q(bool is_lq, Side side, Op op, Matrix reflectors, const Matrix& tau, Matrix c);
void gels(Op op, Matrix& a, Matrix& b);

}  // namespace basalt::test::dense::lapack
