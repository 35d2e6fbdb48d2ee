// A BLAS call in the caller's terms: its options, sizes and data, but not yet its place in memory.
#pragma once

#include <basalt/variants.hpp>

#include <array>
#include <string>
#include <vector>

#include "support/random.hpp"

namespace basalt::test {

inline constexpr std::array blas_routines{Routine::Gemm,
                                          Routine::Gemv,
                                          Routine::Geru,
                                          Routine::Gerc,
                                          Routine::Symm,
                                          Routine::Hemm,
                                          Routine::Syrk,
                                          Routine::Herk,
                                          Routine::Trmm,
                                          Routine::Trsm,
                                          Routine::Copy,
                                          Routine::Transpose,
                                          Routine::TransposeInPlace};

/// As BLAS names them. A routine ignores those that it lacks.
struct Sizes {
  Index m = 0;
  Index n = 0;
  Index k = 0;
};

struct Options {
  Routine routine = Routine::Gemm;
  Op op = Op::NoTrans;
  Op op_b = Op::NoTrans;
  Side side = Side::Left;
  Uplo uplo = Uplo::Lower;
  Diag diag = Diag::NonUnit;

  [[nodiscard]] bool has_alpha() const;
  [[nodiscard]] bool has_beta() const;
  /// Operands are counted 0, 1, 2, as in BlasMember.
  [[nodiscard]] bool is_vector(int operand) const;
  [[nodiscard]] bool in_triangle(Index i, Index j) const { return uplo == Uplo::Lower ? i >= j : i <= j; }
  /// Whether the routine may write this entry of its output.
  [[nodiscard]] bool writes(Index i, Index j) const;
};

/// Every combination that the routine accepts.
std::vector<Options> all_options(Routine routine, Precision precision);

std::string describe(const Options& options, const Sizes& sizes);

/// One member's data. `a` and `b` are the inputs in the order of the arguments, and `c` is the output. A
/// vector is one row, and an operand that the routine lacks is empty.
struct BlasMember {
  Matrix a;
  Matrix b;
  Matrix c;
  Number alpha = 1;
  Number beta = 0;
};

/// A triangular matrix is well conditioned. alpha is 1 and beta 0.
BlasMember random_member(Random& random, const Options& options, const Sizes& sizes);

/// The member with NaN in every place that must not affect the result.
BlasMember poisoned(const Options& options, BlasMember member);

}  // namespace basalt::test
