#include "blas/oracle.hpp"

#include <cblas.h>

#include <algorithm>

#include "core/routines.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

CBLAS_TRANSPOSE cblas(Op op) {
  return op == Op::NoTrans ? CblasNoTrans : op == Op::Trans ? CblasTrans : CblasConjTrans;
}

struct Array {
  explicit Array(Matrix& matrix)
      : data(matrix.entries().data()),
        rows(static_cast<int>(matrix.rows())),
        columns(static_cast<int>(matrix.columns())),
        ld(std::max(rows, 1)) {}

  Number* data;
  int rows;
  int columns;
  int ld;
};

/// trsm is given trmm's result.
Matrix output_of(const Options& options, BlasMember member) {
  const Array a(member.a);
  const Array b(member.b);
  const Array c(member.c);
  const Number* alpha = &member.alpha;
  const Number* beta = &member.beta;
  const auto order = CblasColMajor;
  const auto side = options.side == Side::Left ? CblasLeft : CblasRight;
  const auto uplo = options.uplo == Uplo::Lower ? CblasLower : CblasUpper;
  const auto diag = options.diag == Diag::Unit ? CblasUnit : CblasNonUnit;
  const bool plain = options.op == Op::NoTrans;
  const int k = plain ? a.columns : a.rows;
  switch (options.routine) {
    case Routine::Gemm:
      cblas_zgemm(order, cblas(options.op), cblas(options.op_b), c.rows, c.columns, k, alpha, a.data, a.ld,
                  b.data, b.ld, beta, c.data, c.ld);
      break;
    case Routine::Gemv:
      cblas_zgemv(order, cblas(options.op), a.rows, a.columns, alpha, a.data, a.ld, b.data, 1, beta, c.data,
                  1);
      break;
    case Routine::Geru:
    case Routine::Gerc:
      (options.routine == Routine::Geru ? cblas_zgeru : cblas_zgerc)(order, c.rows, c.columns, alpha, a.data,
                                                                     1, b.data, 1, c.data, c.ld);
      break;
    case Routine::Symm:
    case Routine::Hemm:
      (options.routine == Routine::Symm ? cblas_zsymm : cblas_zhemm)(
          order, side, uplo, c.rows, c.columns, alpha, a.data, a.ld, b.data, b.ld, beta, c.data, c.ld);
      break;
    case Routine::Syrk:
      cblas_zsyrk(order, uplo, plain ? CblasNoTrans : CblasTrans, c.rows, k, alpha, a.data, a.ld, beta,
                  c.data, c.ld);
      break;
    case Routine::Herk:
      cblas_zherk(order, uplo, plain ? CblasNoTrans : CblasConjTrans, c.rows, k, alpha->real(), a.data, a.ld,
                  beta->real(), c.data, c.ld);
      break;
    case Routine::Trmm:
    case Routine::Trsm:
      cblas_ztrmm(order, side, uplo, cblas(options.op), diag, c.rows, c.columns, alpha, a.data, a.ld, c.data,
                  c.ld);
      break;
    case Routine::Copy:
      return member.a;
    default:
      return transposed(options.routine == Routine::Transpose ? member.a : member.c,
                        options.op == Op::ConjTrans);
  }
  return member.c;
}

BlasMember magnitudes(BlasMember member) {
  for (Matrix* matrix : {&member.a, &member.b, &member.c}) {
    for (Number& entry : matrix->entries()) entry = magnitude(entry);
  }
  member.alpha = magnitude(member.alpha);
  member.beta = magnitude(member.beta);
  return member;
}

Index terms_of_a_sum(const Options& options, const Matrix& a) {
  if (is_rank_one(options.routine)) return 1;
  return options.op == Op::NoTrans ? a.columns() : a.rows();
}

}  // namespace

BlasOracle::BlasOracle(Precision precision, const Options& options, const BlasMember& member)
    : precision_(precision), options_(options), member_(member) {
  if (options.routine == Routine::Trsm) {
    expected_ = member.c;
    for (Number& entry : expected_.entries()) entry *= member.alpha;
    return;
  }
  expected_ = output_of(options, member);
  scale_ = is_copy(options.routine) ? Matrix(expected_.rows(), expected_.columns())
                                    : output_of(options, magnitudes(member));
}

void BlasOracle::require_right(const Matrix& output) const {
  if (options_.routine == Routine::Trsm) {
    const BlasMember product{member_.a, {}, output};
    require_close(output_of(options_, product), expected_, output_of(options_, magnitudes(product)));
    return;
  }
  require_close(output, expected_, scale_);
  for (Index i = 0; options_.routine == Routine::Herk && i < output.rows(); ++i) {
    require(output(i, i).imag() == 0, "entry ({0}, {0}) has the imaginary part {1}", i, output(i, i).imag());
  }
}

void BlasOracle::require_close(const Matrix& actual, const Matrix& expected, const Matrix& scale) const {
  // Half an epsilon a rounding, for Basalt and for CBLAS. A complex term takes two, and the scalars a few
  // more.
  const Arithmetic arithmetic(precision_);
  const Index roundings = (arithmetic.is_complex ? 2 : 1) * (terms_of_a_sum(options_, member_.a) + 4);
  const double bound = static_cast<double>(roundings) * arithmetic.epsilon;
  for (Index j = 0; j < expected.columns(); ++j) {
    for (Index i = 0; i < expected.rows(); ++i) {
      const Number is = actual(i, j);
      const Number wanted = expected(i, j);
      const bool is_close =
          magnitude(is - wanted) <= bound * scale(i, j).real() && std::isfinite(magnitude(is));
      require(is_close || !options_.writes(i, j), "{} ({}, {}) is {}{:+}i instead of {}{:+}i",
              options_.routine == Routine::Trsm ? "A times the solution at" : "entry", i, j, is.real(),
              is.imag(), wanted.real(), wanted.imag());
    }
  }
}

}  // namespace basalt::test
