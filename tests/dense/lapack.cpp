#include "dense/lapack.hpp"

#include <cblas.h>

#include <algorithm>

#define LAPACK_COMPLEX_CPP
#define HAVE_LAPACK_CONFIG_H
#include <lapacke.h>

#include "support/mismatch.hpp"

namespace basalt::test::dense::lapack {
namespace {

lapack_int rows(const Matrix& a) { return static_cast<lapack_int>(a.rows()); }
lapack_int columns(const Matrix& a) { return static_cast<lapack_int>(a.columns()); }
lapack_int ld(const Matrix& a) { return std::max(rows(a), 1); }

CBLAS_TRANSPOSE to_cblas(Op op) {
  if (op == Op::NoTrans) return CblasNoTrans;
  return op == Op::Trans ? CblasTrans : CblasConjTrans;
}

void accept(lapack_int info) { require(info >= 0, "LAPACK refused argument {}", -info); }

/// Enough for any routine on A, blocked.
struct Work {
  explicit Work(const Matrix& a) : size(64 * (rows(a) + columns(a) + 80)), values(size) {}

  lapack_int size;
  std::vector<Number> values;
};

}  // namespace

Matrix product(const Matrix& a, const Matrix& b, Op op_a, Op op_b) {
  Matrix c(op_a == Op::NoTrans ? a.rows() : a.columns(), op_b == Op::NoTrans ? b.columns() : b.rows());
  const Number one = 1;
  cblas_zgemm(CblasColMajor, to_cblas(op_a), to_cblas(op_b), rows(c), columns(c),
              op_a == Op::NoTrans ? columns(a) : rows(a), &one, a.entries().data(), ld(a), b.entries().data(),
              ld(b), &one, c.entries().data(), ld(c));
  return c;
}

std::vector<Pivot> getrf(Matrix& a) {
  std::vector<Pivot> pivots(std::min(a.rows(), a.columns()));
  accept(
      LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, rows(a), columns(a), a.entries().data(), ld(a), pivots.data()));
  return pivots;
}

Matrix getrs(const Matrix& factors, const std::vector<Pivot>& pivots, Matrix b) {
  accept(LAPACKE_zgetrs_work(LAPACK_COL_MAJOR, 'N', rows(b), columns(b), factors.entries().data(),
                             ld(factors), pivots.data(), b.entries().data(), ld(b)));
  return b;
}

void potrf(Uplo uplo, Matrix& a) {
  accept(LAPACKE_zpotrf_work(LAPACK_COL_MAJOR, static_cast<char>(uplo), rows(a), a.entries().data(), ld(a)));
}

Info gtsv_info(Matrix lower, Matrix diagonal, Matrix upper) {
  const auto n = static_cast<lapack_int>(diagonal.entries().size());
  Matrix b(n, 1);
  return LAPACKE_zgtsv_work(LAPACK_COL_MAJOR, n, 1, lower.entries().data(), diagonal.entries().data(),
                            upper.entries().data(), b.entries().data(), std::max(n, 1));
}

Matrix factor_qr(bool is_lq, Matrix& a) {
  Matrix tau(std::min(a.rows(), a.columns()), 1);
  Work work(a);
  accept((is_lq ? LAPACKE_zgelqf_work : LAPACKE_zgeqrf_work)(LAPACK_COL_MAJOR, rows(a), columns(a),
                                                             a.entries().data(), ld(a), tau.entries().data(),
                                                             work.values.data(), work.size));
  return tau;
}

Matrix apply_q(bool is_lq, Side side, Op op, Matrix reflectors, const Matrix& tau, Matrix c) {
  Work work(c);
  accept((is_lq ? LAPACKE_zunmlq_work : LAPACKE_zunmqr_work)(
      LAPACK_COL_MAJOR, static_cast<char>(side), op == Op::NoTrans ? 'N' : 'C', rows(c), columns(c),
      rows(tau), reflectors.entries().data(), ld(reflectors), tau.entries().data(), c.entries().data(), ld(c),
      work.values.data(), work.size));
  return c;
}

void gels(Op op, Matrix& a, Matrix& b) {
  Work work(b);
  accept(LAPACKE_zgels_work(LAPACK_COL_MAJOR, op == Op::NoTrans ? 'N' : 'C', rows(a), columns(a), columns(b),
                            a.entries().data(), ld(a), b.entries().data(), ld(b), work.values.data(),
                            work.size));
}

}  // namespace basalt::test::dense::lapack
