// Cholesky and LU.
#include <algorithm>

#include "tile/fixture.hpp"

namespace basalt::test {
namespace {

using dense::lapack::product;

BASALT_TILE_SUITE(TileSolves, TileTest);

class Pivots {
 public:
  explicit Pivots(Index count, tile::Shape tile = {})
      : values(count), matrix(tile::Matrix<Pivot>::wrap(values.data(), count, 1, count, {.tile = tile})) {}

  std::vector<Pivot> values;
  tile::Matrix<Pivot> matrix;
};

double log_of_diagonal(const Matrix& factors) {
  double total = 0;
  for (Index j = 0; j < factors.rows(); ++j) total += std::log(std::abs(factors(j, j)));
  return total;
}

TEST_P(TileSolves, CholeskyIsLapacks) {
  for (const Uplo uplo : both_triangles) {
    for (const Index n : {Index{1}, any_size(), Index{53}}) {
      const Matrix a = definite(n);
      const Matrix x = random().matrix(n, any_size());
      Matrix factor = in_triangle(a, uplo);
      Placed on_a = place(factor);
      Placed on_b = place(product(a, x));
      tile::potrf(on_a->hermitian(uplo));
      tile::potrs(on_a->hermitian(uplo), *on_b);
      std::future<double> logarithm = tile::log_determinant(on_a->hermitian(uplo));
      dense::lapack::potrf(uplo, factor);
      EXPECT_TRUE(is_close(on_a.values(), factor, n));
      EXPECT_TRUE(is_close(on_b.values(), x, n));
      EXPECT_NEAR(logarithm.get() / (2 * log_of_diagonal(factor)), 1, 30 * Arithmetic(precision()).epsilon);
      tile::potri(on_a->hermitian(uplo));
      const Matrix inverse = on_a.values();
      EXPECT_TRUE(
          is_close(product(meaning(inverse, tile::Structure::Hermitian, uplo), a), identity(n, n), n));
      EXPECT_TRUE(is_close(inverse, in_triangle(inverse, uplo), 0));
    }
  }
}

TEST_P(TileSolves, FailedCholeskyGivesTheGlobalInfoAndNoSolution) {
  for (const Uplo uplo : both_triangles) {
    for (const Number entry : {Number(-1), not_a_number}) {
      const Index failing = random().integer(0, 49);
      Matrix a = definite(50);
      a(failing, failing) = entry;
      Placed on_a = place(a);
      Placed first = place(random().matrix(50, 9));
      Placed later = place(random().matrix(50, 9));
      Placed unguarded = place(random().matrix(50, 1));
      Placed neighbour = place(Matrix(1, 1, 4));
      tile::posv(on_a->hermitian(uplo), *first);
      tile::potrf(neighbour->hermitian(uplo));
      tile::trmm(Side::Left, 1,
                 on_a->triangular(uplo).applying(uplo == Uplo::Lower ? Op::NoTrans : Op::ConjTrans),
                 *unguarded);
      std::future<double> logarithm = tile::log_determinant(*on_a);
      EXPECT_EQ(failure_at_wait(), failing + 1);
      tile::potrs(on_a->hermitian(uplo), *later);
      EXPECT_EQ(failure_at_wait(), failing + 1);
      EXPECT_TRUE(is_all_nan(first.values()) && is_all_nan(later.values()) && std::isnan(logarithm.get()));
      EXPECT_TRUE(is_all_nan(part(unguarded.values(), {failing, 50 - failing}, {0, 1})));
      EXPECT_EQ(neighbour.values()(0, 0), 2.0);
    }
  }
}

TEST_P(TileSolves, LuIsLapacks) {
  for (const auto [m, n] : {tile::Shape{1, 1}, {47, 47}, {61, 19}, {18, 55}, {any_size(), any_size()}}) {
    // A dominant entry in each column keeps the pivots clear of ties.
    Matrix a = random().matrix(m, n);
    for (Index j = 0; j < std::min(m, n); ++j) a((j * 7 + 3) % m, j) = 20;
    Placed on_a = place(a);
    Pivots pivots(std::min(m, n), {random().integer(3, 60), 1});
    tile::getrf(*on_a, pivots.matrix);
    const Matrix factors = on_a.values();
    EXPECT_EQ(pivots.values, dense::lapack::getrf(a));
    EXPECT_TRUE(is_close(factors, a, 10 * n));
  }
}

TEST_P(TileSolves, LuSolvesWithEveryOp) {
  for (const Op op : all_ops) {
    const Index n = 20 + any_size();
    const Matrix a = random().matrix(n, n);
    const Matrix b = random().matrix(n, any_size());
    const Op view = random().pick(all_ops);
    Placed on_a = place(applied(view, a));
    Placed on_b = place(applied(view, b));
    const Pivots pivots(n);
    tile::getrf(on_a->applying(view), pivots.matrix);
    tile::getrs(op, on_a->applying(view), pivots.matrix, on_b->applying(view));
    const Matrix x = applied(view, on_b.values());
    // Beside X, so that the residual is judged by its size.
    EXPECT_TRUE(is_close(sum(1, x, 1.0 / static_cast<double>(n), sum(1, product(a, x, op), -1, b)), x, n));
    EXPECT_NEAR(tile::log_abs_determinant(*on_a).get(), log_of_diagonal(on_a.values()), 1e-10);
    runtime().wait();
  }
}

TEST_P(TileSolves, AZeroColumnGivesTheGlobalInfo) {
  for (const Index column : {13, 100}) {
    Matrix a = random().matrix(137, 137);
    for (Index i = 0; i < 137; ++i) a(i, column) = 0;
    Placed on_a = place(a, {32, 32});
    Placed on_b = place(random().matrix(137, 2));
    const Pivots pivots(137);
    tile::gesv(*on_a, pivots.matrix, *on_b);
    EXPECT_EQ(failure_at_wait(), column + 1);
    EXPECT_TRUE(is_all_nan(on_b.values()));
    EXPECT_TRUE(std::isfinite(tile::norm(tile::Norm::Max, *on_a).get()));
    runtime().wait();
  }
}

TEST_P(TileSolves, PivotsOutOfRangeNeverReachMemory) {
  const Placed on_a = place(identity(30, 30));
  Placed on_b = place(random().matrix(30, 3));
  Pivots pivots(30);
  std::ranges::generate(pivots.values, [&] { return static_cast<Pivot>(random().integer(-1000, 1000)); });
  tile::getrs(Op::NoTrans, *on_a, pivots.matrix, *on_b);
  EXPECT_EQ(failure_at_wait(), bad_pivots);
  EXPECT_TRUE(is_all_nan(on_b.values()));
}

TEST_P(TileSolves, SubnormalPivots) {
  Matrix a(2, 2, 1);
  a(0, 0) = a(1, 1) = 2;
  Matrix b(2, 1, 3);
  for (Matrix* each : {&a, &b}) each->scale(Arithmetic(precision()).min_exponent - 9);
  const Placed for_lu = place(a, {1, 1});
  const Placed for_cholesky = place(a, {1, 1});
  std::array solutions{place(b), place(b)};
  const Pivots pivots(2);
  tile::gesv(*for_lu, pivots.matrix, *solutions[0]);
  tile::posv(for_cholesky->hermitian(Uplo::Lower), *solutions[1]);
  // Subnormal numbers have lost some bits.
  for (Placed& x : solutions) EXPECT_TRUE(is_close(x.values(), Matrix(2, 1, 1), 1000));
}

TEST_P(TileSolves, LargerSystemsWithDefaultTiles) {
  const Index n = has_gpu() ? 1300 : 150;
  const Matrix a = definite(n);
  const Matrix x = random().matrix(n, 3);
  Matrix shuffled(n, n);
  for (Index e = 0; e < n * n; ++e) shuffled(e % n * 7 % n, e / n) = a(e % n, e / n);
  const Placed for_cholesky = place(a, {});
  // A panel wider than a strip.
  const Placed for_lu = place(shuffled, has_gpu() ? tile::Shape{} : tile::Shape{100, 100});
  std::array solutions{place(product(a, x), {}), place(product(shuffled, x), {})};
  const Pivots pivots(n);
  tile::posv(for_cholesky->hermitian(Uplo::Upper), *solutions[0]);
  tile::gesv(*for_lu, pivots.matrix, *solutions[1]);
  for (Placed& solution : solutions) EXPECT_TRUE(is_close(solution.values(), x, n));
}

}  // namespace
}  // namespace basalt::test
