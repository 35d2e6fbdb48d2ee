#include <cblas.h>

#include <complex>
#include <concepts>
#include <utility>

#include "blas_peers.hpp"
#include "error.hpp"
#include "precision.hpp"

namespace basalt::bench {
namespace {

#define BASALT_CBLAS_AS(real, complex) \
  for_precision<T>(cblas_s##real, cblas_d##real, cblas_c##complex, cblas_z##complex)
#define BASALT_CBLAS(routine) BASALT_CBLAS_AS(routine, routine)

CBLAS_TRANSPOSE to_cblas(Op op) {
  return op == Op::NoTrans ? CblasNoTrans : op == Op::Trans ? CblasTrans : CblasConjTrans;
}

/// CBLAS takes real scalars by value and complex ones by address.
template <Scalar T>
auto passed(const T& scalar) {
  if constexpr (std::floating_point<T>) {
    return scalar;
  } else {
    return &scalar;
  }
}

template <Scalar T>
void transpose(const BlasCase& blas, const T* a, T* c) {
  const auto applied = [&](T x) { return blas.op == Op::ConjTrans ? static_cast<T>(conjugate(x)) : x; };
  const auto [m, n] = blas.c;
  for (Index j = 0; j < n; ++j) {
    if (blas.routine == Routine::Transpose) {
      for (Index i = 0; i < m; ++i) c[i + j * m] = applied(a[j + i * n]);
    } else {
      for (Index i = 0; i <= j; ++i)
        c[i + j * m] = applied(std::exchange(c[j + i * m], applied(c[i + j * m])));
    }
  }
}

}  // namespace

template <Scalar T>
void run_cblas(const BlasCase& blas, const T* a, const T* b, T* c) {
  static constexpr T alpha_value = BlasCase::alpha;
  static constexpr T beta_value = BlasCase::beta;
  const auto alpha = passed(alpha_value);
  const auto beta = passed(beta_value);
  const auto layout = CblasColMajor;
  const auto op = to_cblas(blas.op);
  const auto side = blas.side == Side::Left ? CblasLeft : CblasRight;
  const auto uplo = blas.uplo == Uplo::Lower ? CblasLower : CblasUpper;
  const auto diag = blas.diag == Diag::Unit ? CblasUnit : CblasNonUnit;
  const auto m = static_cast<int>(blas.c.rows);
  const auto n = static_cast<int>(blas.c.columns);
  const auto k = static_cast<int>(blas.op == Op::NoTrans ? blas.a.columns : blas.a.rows);
  const auto lda = static_cast<int>(blas.a.rows);
  const auto ldb = static_cast<int>(blas.b.rows);
  switch (blas.routine) {
    case Routine::Gemm:
      return BASALT_CBLAS(gemm)(layout, op, to_cblas(blas.op_b), m, n, k, alpha, a, lda, b, ldb, beta, c, m);
    case Routine::Gemv:
      return BASALT_CBLAS(gemv)(layout, op, lda, static_cast<int>(blas.a.columns), alpha, a, lda, b, 1, beta,
                                c, 1);
    case Routine::Geru:
      return BASALT_CBLAS_AS(ger, geru)(layout, m, n, alpha, a, 1, b, 1, c, m);
    case Routine::Gerc:
      return BASALT_CBLAS_AS(ger, gerc)(layout, m, n, alpha, a, 1, b, 1, c, m);
    case Routine::Symm:
      return BASALT_CBLAS(symm)(layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, m);
    case Routine::Hemm:
      return BASALT_CBLAS_AS(symm, hemm)(layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, m);
    case Routine::Syrk:
      return BASALT_CBLAS(syrk)(layout, uplo, op, n, k, alpha, a, lda, beta, c, m);
    case Routine::Herk:
      return BASALT_CBLAS_AS(syrk, herk)(layout, uplo, op, n, k, BlasCase::alpha, a, lda, BlasCase::beta, c,
                                         m);
    case Routine::Trmm:
      return BASALT_CBLAS(trmm)(layout, side, uplo, op, diag, m, n, alpha, a, lda, c, m);
    case Routine::Trsm:
      return BASALT_CBLAS(trsm)(layout, side, uplo, op, diag, m, n, alpha, a, lda, c, m);
    case Routine::Copy:
      return BASALT_CBLAS(copy)(m, a, 1, c, 1);
    default:
      return transpose(blas, a, c);
  }
}

#define BASALT_INSTANTIATE(T) template void run_cblas(const BlasCase&, const T*, const T*, T*);
BASALT_INSTANTIATE(float)
BASALT_INSTANTIATE(double)
BASALT_INSTANTIATE(std::complex<float>)
BASALT_INSTANTIATE(std::complex<double>)

}  // namespace basalt::bench
