// The C functions, and through them the C++ one-call forms, against the BLAS and LAPACK.
#include <basalt/tile.h>

#include <cblas.h>

#include <complex>

#define lapack_complex_float std::complex<float>    // NOLINT(readability-identifier-naming)
#define lapack_complex_double std::complex<double>  // NOLINT(readability-identifier-naming)
#include <lapacke.h>

#include "tile/fixture.hpp"

namespace basalt::test {
namespace {

constexpr int m = 131;
constexpr int n = 70;
constexpr int k = 33;
constexpr int ld = 140;
constexpr Number alpha{0.5, -2};
constexpr Number beta{-1, 0.25};
constexpr int by_columns = LAPACK_COL_MAJOR;

/// The four precisions differ only in a template argument, so one is enough here.
class TileOneCall : public TileTest {
 protected:
  struct Arrays {
    Matrix first;
    Matrix second;
    Matrix third;
    Number* a = first.entries().data();
    Number* b = second.entries().data();
    Number* c = third.entries().data();
    std::array<Pivot, ld> pivots{};
    Info info = 0;
    double value = 0;
  };

  using Call = std::function<void(Arrays&)>;

  /// Runs both on the same arrays, after `prepare`.
  void compare(const Call& own, const Call& reference, const Call& prepare = nullptr) {
    const Matrix a = sum(1, definite(ld), 0.25, random().matrix(ld, ld));
    const Matrix b = random().matrix(ld, ld);
    const Matrix c = random().matrix(ld, ld);
    std::array<Arrays, 2> both{{{a, b, c}, {a, b, c}}};
    for (Arrays& arrays : both) {
      if (prepare) prepare(arrays);
    }
    own(both[0]);
    reference(both[1]);
    EXPECT_STREQ(basalt_last_error(), error_before_.c_str());
    EXPECT_TRUE(is_close(both[0].first, both[1].first, ld));
    EXPECT_TRUE(is_close(both[0].second, both[1].second, ld));
    EXPECT_TRUE(is_close(both[0].third, both[1].third, ld));
    EXPECT_EQ(both[0].pivots, both[1].pivots);
    EXPECT_EQ(both[0].info, 0);
    EXPECT_NEAR(both[0].value, both[1].value, 1e-13 * both[1].value);
  }

 private:
  std::string error_before_ = basalt_last_error();
};

INSTANTIATE_TEST_SUITE_P(, TileOneCall, testing::Values(Precision::Z), [](const auto&) { return "z"; });

#define COMPARE(own, reference, ...)                                                      \
  {                                                                                       \
    SCOPED_TRACE(#own);                                                                   \
    compare([&](Arrays& x) { basalt_tile_##own; },                                        \
            [&](Arrays& x) { reference; } __VA_OPT__(, [&](Arrays& x) { __VA_ARGS__; })); \
  }

TEST_P(TileOneCall, Blas) {
  constexpr auto layout = CblasColMajor;
  COMPARE(zgemm('c', 'T', m, n, k, alpha, x.a, ld, x.b, ld, beta, x.c, ld),
          cblas_zgemm(layout, CblasConjTrans, CblasTrans, m, n, k, &alpha, x.a, ld, x.b, ld, &beta, x.c, ld));
  COMPARE(zsymm('R', 'U', m, n, alpha, x.a, ld, x.b, ld, beta, x.c, ld),
          cblas_zsymm(layout, CblasRight, CblasUpper, m, n, &alpha, x.a, ld, x.b, ld, &beta, x.c, ld));
  COMPARE(zhemm('L', 'L', m, n, alpha, x.a, ld, x.b, ld, beta, x.c, ld),
          cblas_zhemm(layout, CblasLeft, CblasLower, m, n, &alpha, x.a, ld, x.b, ld, &beta, x.c, ld));
  COMPARE(zsyrk('U', 'T', m, k, alpha, x.a, ld, beta, x.c, ld),
          cblas_zsyrk(layout, CblasUpper, CblasTrans, m, k, &alpha, x.a, ld, &beta, x.c, ld));
  COMPARE(zherk('L', 'C', m, k, 2, x.a, ld, 3, x.c, ld),
          cblas_zherk(layout, CblasLower, CblasConjTrans, m, k, 2, x.a, ld, 3, x.c, ld));
  COMPARE(zsyr2k('L', 'T', m, k, alpha, x.a, ld, x.b, ld, beta, x.c, ld),
          cblas_zsyr2k(layout, CblasLower, CblasTrans, m, k, &alpha, x.a, ld, x.b, ld, &beta, x.c, ld));
  COMPARE(zher2k('U', 'C', m, k, alpha, x.a, ld, x.b, ld, 3, x.c, ld),
          cblas_zher2k(layout, CblasUpper, CblasConjTrans, m, k, &alpha, x.a, ld, x.b, ld, 3, x.c, ld));
  COMPARE(
      ztrmm('R', 'L', 'C', 'U', m, n, alpha, x.a, ld, x.b, ld),
      cblas_ztrmm(layout, CblasRight, CblasLower, CblasConjTrans, CblasUnit, m, n, &alpha, x.a, ld, x.b, ld));
  COMPARE(
      ztrsm('L', 'U', 'T', 'N', m, n, alpha, x.a, ld, x.b, ld),
      cblas_ztrsm(layout, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, m, n, &alpha, x.a, ld, x.b, ld));
}

TEST_P(TileOneCall, CopiesAndNorms) {
  const auto add_adjoint = [](const Matrix& a, Number of_a, Number of_b, Matrix& b) {
    for (Index e = 0; e < Index{m} * n; ++e)
      b(e % m, e / m) = of_a * std::conj(a(e / m, e % m)) + of_b * b(e % m, e / m);
  };
  COMPARE(zlacpy('U', m, n, x.a, ld, x.b, ld), LAPACKE_zlacpy(by_columns, 'U', m, n, x.a, ld, x.b, ld));
  COMPARE(zlaset('G', m, n, alpha, beta, x.a, ld),
          LAPACKE_zlaset(by_columns, 'G', m, n, alpha, beta, x.a, ld));
  COMPARE(zgeadd('C', m, n, alpha, x.a, ld, beta, x.b, ld), add_adjoint(x.first, alpha, beta, x.second));
  COMPARE(ztranspose('C', n, m, x.a, ld, x.b, ld), add_adjoint(x.first, 1, 0, x.second));
  COMPARE(ztranspose_in_place('T', ld, x.a, ld), x.first = transposed(x.first, false));
  COMPARE(zlange('O', m, n, x.a, ld, &x.value), x.value = LAPACKE_zlange(by_columns, 'O', m, n, x.a, ld));
  COMPARE(zlansy('I', 'U', m, x.a, ld, &x.value), x.value = LAPACKE_zlansy(by_columns, 'I', 'U', m, x.a, ld));
  COMPARE(zlanhe('E', 'L', m, x.a, ld, &x.value), x.value = LAPACKE_zlanhe(by_columns, 'E', 'L', m, x.a, ld));
  COMPARE(zlantr('F', 'L', 'U', m, n, x.a, ld, &x.value),
          x.value = LAPACKE_zlantr(by_columns, 'F', 'L', 'U', m, n, x.a, ld));
}

TEST_P(TileOneCall, Solves) {
  const auto cholesky = [](Arrays& x) { LAPACKE_zpotrf(by_columns, 'U', m, x.a, ld); };
  COMPARE(zpotrf('U', m, x.a, ld, &x.info), cholesky(x));
  COMPARE(zposv('L', m, k, x.a, ld, x.b, ld, &x.info),
          LAPACKE_zposv(by_columns, 'L', m, k, x.a, ld, x.b, ld));
  COMPARE(zpotrs('U', m, k, x.a, ld, x.b, ld, &x.info),
          LAPACKE_zpotrs(by_columns, 'U', m, k, x.a, ld, x.b, ld), cholesky(x));
  COMPARE(zpotri('U', m, x.a, ld, &x.info), LAPACKE_zpotri(by_columns, 'U', m, x.a, ld), cholesky(x));
  COMPARE(zlogdet(2, x.a, ld, &x.value), x.value = 2 * std::log(x.a[0].real() * x.a[ld + 1].real()),
          cholesky(x));
  COMPARE(zgetrf(m, n, x.a, ld, x.pivots.data(), &x.info),
          LAPACKE_zgetrf(by_columns, m, n, x.a, ld, x.pivots.data()));
  COMPARE(zgesv(m, k, x.a, ld, x.pivots.data(), x.b, ld, &x.info),
          LAPACKE_zgesv(by_columns, m, k, x.a, ld, x.pivots.data(), x.b, ld));
  COMPARE(zgetrs('C', m, k, x.a, ld, x.pivots.data(), x.b, ld, &x.info),
          LAPACKE_zgetrs(by_columns, 'C', m, k, x.a, ld, x.pivots.data(), x.b, ld),
          LAPACKE_zgetrf(by_columns, m, m, x.a, ld, x.pivots.data()));
}

TEST_P(TileOneCall, Reflectors) {
  const auto qr = [](Arrays& x) { LAPACKE_zgeqrf(by_columns, m, n, x.a, ld, x.b); };
  const auto lq = [](Arrays& x) { LAPACKE_zgelqf(by_columns, n, m, x.a, ld, x.b); };
  COMPARE(zgeqrf(m, n, x.a, ld, x.b), qr(x));
  COMPARE(zgelqf(n, m, x.a, ld, x.b), lq(x));
  COMPARE(zunmqr('R', 'N', k, m, n, x.a, ld, x.b, x.c, ld),
          LAPACKE_zunmqr(by_columns, 'R', 'N', k, m, n, x.a, ld, x.b, x.c, ld), qr(x));
  COMPARE(zunmlq('L', 'C', m, k, n, x.a, ld, x.b, x.c, ld),
          LAPACKE_zunmlq(by_columns, 'L', 'C', m, k, n, x.a, ld, x.b, x.c, ld), lq(x));
  COMPARE(zungqr(m, n, k, x.a, ld, x.b), LAPACKE_zungqr(by_columns, m, n, k, x.a, ld, x.b), qr(x));
  COMPARE(zunglq(n, m, k, x.a, ld, x.b), LAPACKE_zunglq(by_columns, n, m, k, x.a, ld, x.b), lq(x));
  COMPARE(zgels('C', m, n, k, x.a, ld, x.b, ld, &x.info),
          LAPACKE_zgels(by_columns, 'C', m, n, k, x.a, ld, x.b, ld));
}

TEST_P(TileOneCall, BadArgumentsAreNamedByPositionAndWriteNothing) {
  std::array<float, 4> a{1, 2, 2, 1};
  Info info = 0;
  EXPECT_EQ(basalt_tile_spotrf('X', 2, a.data(), 2, &info), -1);
  EXPECT_EQ(basalt_tile_spotrf('L', -2, a.data(), 2, &info), -2);
  EXPECT_EQ(basalt_tile_spotrf('L', 2, nullptr, 2, &info), -3);
  EXPECT_EQ(basalt_tile_spotrf('L', 2, a.data(), 1, &info), -4);
  EXPECT_STREQ(basalt_last_error(), "potrf: lda = 1, but must be from 2 to 2^31 - 1");
  EXPECT_EQ(basalt_tile_spotrf('L', 2, a.data(), 2, nullptr), -5);
  EXPECT_EQ(basalt_tile_sposv('L', 2, 1, a.data(), 2, a.data(), 2, &info), -6);
  EXPECT_EQ(a, (std::array<float, 4>{1, 2, 2, 1}));
  EXPECT_EQ(basalt_tile_sgesv(0, 0, nullptr, 1, nullptr, nullptr, 1, &info), 0);
  EXPECT_EQ(basalt_tile_spotrf('L', 2, a.data(), 2, &info), 0);
  EXPECT_EQ(info, 2);
}

}  // namespace
}  // namespace basalt::test
