// What band results are checked against: LAPACK, and the definitions. Checks throw a Mismatch.
#pragma once

#include "band/system.hpp"

namespace basalt::test {

BandSystem lapack_gbtrf(Precision precision, BandSystem system);
BandSystem lapack_gbtrs(Precision precision, Op op, BandSystem factors);

/// op(A) X.
Matrix multiply(Op op, const BandSystem& system, const Matrix& x);

void require_pivots_in_range(const BandSystem& factors);

/// P L U = A to rounding, each pivot leads its column, and `info` names U's first zero.
void require_factors(Precision precision, const BandSystem& system, const BandSystem& factors);

/// The pivots are LAPACK's, up to a step whose two choices differ by no more than rounding.
void require_lapack_pivots(Precision precision, const BandSystem& system, const BandSystem& factors,
                           const BandSystem& lapack_factors);

/// The factors, pivots and `info` are equal as numbers.
void require_equal_factors(const BandSystem& expected, const BandSystem& factors);

/// op(A) X = B, by the measure and threshold of LAPACK's own tests.
void require_solution(Precision precision, Op op, const BandSystem& system, const Matrix& x);

void require_all_nan(const Matrix& x);

/// Whether factors, pivots, solution and `info` have the same bits. Corners do not count.
bool identical(const BandSystem& x, const BandSystem& y);

}  // namespace basalt::test
