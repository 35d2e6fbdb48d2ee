#pragma once

#include "blas/operation.hpp"

namespace basalt::test {

/// Judges a member's output by CBLAS in complex double.
class BlasOracle {
 public:
  BlasOracle(Precision precision, const Options& options, const BlasMember& member);

  /// Throws a Mismatch unless `output` is within the rounding errors of any order of summation. A copy or
  /// transpose must be exact, and trsm must leave a small residual.
  void require_right(const Matrix& output) const;

 private:
  void require_close(const Matrix& actual, const Matrix& expected, const Matrix& scale) const;

  Precision precision_;
  Options options_;
  BlasMember member_;
  Matrix expected_;
  /// The same sums, of magnitudes.
  Matrix scale_;
};

}  // namespace basalt::test
