#include "tile/fixture.hpp"

namespace basalt::test {
namespace {

using dense::lapack::product;
using tile::Tree;

constexpr std::array all_trees{Tree::Automatic, Tree::Flat, Tree::Binary, Tree::Greedy};

class QrTest : public TileTest {
 protected:
  /// Checks A = Q R and Q^H Q = I with the Q that LAPACK makes of the reflectors. LQ gets the adjoint.
  void check(const Matrix& a, bool is_lq, tile::Shape tile, const tile::QrOptions& options,
             int exponent = 0) {
    const Op view = is_lq ? Op::ConjTrans : Op::NoTrans;
    const Index m = a.rows();
    const Index count = std::min(m, a.columns());
    Matrix scaled = a;
    scaled.scale(exponent);
    Placed on_a = place(applied(view, scaled), tile);
    Placed tau = place(Matrix(count, 1));
    Placed on_q = place(applied(view, Matrix(m, count, not_a_number)), tile);
    const tile::Factors factors = is_lq ? tile::gelqf(*on_a, options) : tile::geqrf(*on_a, options);
    tile::copy_tau(factors, *tau);
    (is_lq ? tile::unglq : tile::ungqr)(factors, *on_q);

    const Matrix stored = applied(view, on_a.values());
    Matrix r = meaning(part(stored, {0, count}, {0, a.columns()}), tile::Structure::Triangular, Uplo::Upper);
    r.scale(-exponent);
    const Matrix q =
        dense::lapack::apply_q(false, Side::Left, Op::NoTrans, stored, tau.values(), identity(m, count));
    // Rounding errors grow with the reflectors, not with their length.
    EXPECT_TRUE(is_close(product(q, r), a, count));
    EXPECT_TRUE(is_close(product(q, q, Op::ConjTrans), identity(count, count), count));
    EXPECT_TRUE(is_close(applied(view, on_q.values()), q, m));
  }

  Matrix conditioned(Index m, Index n, double condition) {
    Matrix a(m, n);
    for (Index j = 0; j < n; ++j)
      a(j, j) = std::pow(condition, -static_cast<double>(j) / static_cast<double>(n - 1));
    for (const Side side : both_sides) {
      Matrix reflectors = random().matrix(side == Side::Left ? m : n, n);
      const Matrix tau = dense::lapack::factor_qr(false, reflectors);
      a = dense::lapack::apply_q(false, side, Op::NoTrans, reflectors, tau, a);
    }
    for (Number& entry : a.entries()) entry = rounded(precision(), entry);
    return a;
  }
};

BASALT_TILE_SUITE(TileQr, QrTest);

TEST_P(TileQr, RaggedTiles) {
  for (const bool is_lq : {false, true}) {
    for (const auto [m, n] : {tile::Shape{100, 100}, {100, 50}, {50, 100}})
      check(random().matrix(m, n), is_lq, {8, 8}, {});
  }
}

TEST_P(TileQr, EveryTreeAndInnerBlock) {
  for (const Tree tree : all_trees) {
    for (const auto [m, n] : {tile::Shape{1, 1}, {131, 5}, {70, 23}, {any_size(), any_size()}}) {
      check(random().matrix(m, n), random().integer(0, 1) == 0,
            {random().integer(6, 20), random().integer(6, 20)},
            {.inner_block = random().integer(0, 7), .tree = tree});
    }
  }
}

TEST_P(TileQr, StableAtAnyConditionAndScale) {
  const Arithmetic arithmetic(precision());
  for (const Tree tree : all_trees) {
    Matrix deficient = random().matrix(120, 12);
    for (Index i = 0; i < 120; ++i) {
      deficient(i, 0) = i == 0 ? 1 : 0;
      deficient(i, 3) = 0;
      deficient(i, 5) = deficient(i, 4);
    }
    const bool is_lq = random().integer(0, 1) == 0;
    check(conditioned(120, 12, 1e15), is_lq, {24, 24}, {.tree = tree});
    check(deficient, is_lq, {24, 24}, {.tree = tree});
    for (const int exponent : {arithmetic.max_exponent - 8, arithmetic.min_exponent + 30})
      check(random().matrix(120, 12), is_lq, {24, 24}, {.tree = tree}, exponent);
  }
}

TEST_P(TileQr, LargerMatricesWithDefaultTiles) {
  const Index scale = has_gpu() ? 8 : 1;
  check(random().matrix(150 * scale, 17 * scale * 5), false, {}, {});
  check(conditioned(1500 * scale, 40, 1e15), true, {}, {});
}

TEST_P(TileQr, AVeryTallTileIsHalved) {
  if (precision() != Precision::Z && !has_gpu()) GTEST_SKIP() << "one precision is enough for so many rows";
  constexpr Index m = 100'001;
  const Matrix a = random().matrix(m, 35);
  Placed factored = place(a, {m, 35});
  Placed reduced = place(part(a, {0, m}, {33, 2}), {m, 35});
  tile::unmqr(Side::Left, Op::ConjTrans, tile::geqrf(*factored), *reduced);
  const Matrix r = meaning(factored.values(), tile::Structure::Triangular, Uplo::Upper);
  EXPECT_TRUE(is_close(reduced.values(), part(r, {0, m}, {33, 2}), 35));
}

TEST_P(TileQr, QIsAppliedAsLapackDoes) {
  for (const bool is_lq : {false, true}) {
    for (const Side side : both_sides) {
      for (const Op op : {Op::NoTrans, Op::ConjTrans}) {
        const Matrix c = random().matrix(any_size(), any_size());
        const Index order = side == Side::Left ? c.rows() : c.columns();
        Placed on_a = place(is_lq ? random().matrix(any_size(), order) : random().matrix(order, any_size()));
        Placed tau = place(Matrix(std::min(on_a->rows(), on_a->columns()), 1));
        std::array results{place(c), place(c)};
        const tile::QrOptions options{.inner_block = random().integer(0, 6),
                                      .tree = random().pick(all_trees)};
        const tile::Factors own = is_lq ? tile::gelqf(*on_a, options) : tile::geqrf(*on_a, options);
        tile::copy_tau(own, *tau);
        const auto apply = is_lq ? tile::unmlq : tile::unmqr;
        apply(side, op, own, *results[0]);
        apply(side, op, (is_lq ? tile::lq_factors : tile::qr_factors)(*on_a, *tau, random().integer(0, 6)),
              *results[1]);
        const Matrix expected = dense::lapack::apply_q(is_lq, side, op, on_a.values(), tau.values(), c);
        for (Placed& result : results) EXPECT_TRUE(is_close(result.values(), expected, order));
      }
    }
  }
}

TEST_P(TileQr, QOfAnyWidthAndInPlace) {
  Placed on_a = place(random().matrix(45, 20));
  Placed tau = place(Matrix(20, 1));
  std::array others{place(Matrix(45, 7)), place(Matrix(45, 45))};
  const tile::Factors factors = tile::geqrf(*on_a);
  tile::copy_tau(factors, *tau);
  const Matrix q =
      dense::lapack::apply_q(false, Side::Left, Op::NoTrans, on_a.values(), tau.values(), identity(45, 45));
  for (Placed& other : others) {
    tile::ungqr(factors, *other);
    EXPECT_TRUE(is_close(other.values(), part(q, {0, 45}, {0, other->columns()}), 45));
  }
  tile::ungqr(factors, *on_a);
  EXPECT_TRUE(is_close(on_a.values(), part(q, {0, 45}, {0, 20}), 45));
}

TEST_P(TileQr, LeastSquaresAndLeastNorm) {
  for (const auto [m, n] : {tile::Shape{70, 21}, {21, 70}}) {
    Matrix a = random().matrix(m, n);
    Matrix b = random().matrix(70, 11);
    const Placed on_a = place(a);
    Placed on_b = place(b);
    tile::gels(*on_a, *on_b);
    dense::lapack::gels(Op::NoTrans, a, b);
    EXPECT_TRUE(is_close(part(on_b.values(), {0, n}, {0, 11}), part(b, {0, n}, {0, 11}), 70));
  }
}

TEST_P(TileQr, LeastSquaresHoldsWhereNormsOverflow) {
  const int top = Arithmetic(precision()).max_exponent - 1;
  const auto times_two_to = [](int exponent, Matrix matrix) {
    matrix.scale(exponent);
    return matrix;
  };
  for (const auto [m, n] : {tile::Shape{70, 21}, {21, 70}}) {
    for (const auto& [of_a, of_b] : {std::pair(top, top), {top, top / 2}, {top / 2, top}}) {
      Matrix a = random().matrix(m, n);
      Matrix b = random().matrix(70, 3);
      const Placed on_a = place(times_two_to(of_a, a));
      Placed on_b = place(times_two_to(of_b, b));
      tile::gels(*on_a, *on_b);
      dense::lapack::gels(Op::NoTrans, a, b);
      EXPECT_TRUE(is_close(times_two_to(of_a - of_b, part(on_b.values(), {0, n}, {0, 3})),
                           part(b, {0, n}, {0, 3}), 70));
    }
  }
}

TEST_P(TileQr, LeastSquaresScalesOnlyTheColumnsThatNeedIt) {
  const double huge = std::ldexp(1.0, Arithmetic(precision()).max_exponent - 1);
  for (const Index columns : {2, 3}) {
    Matrix a(2, columns);
    a(0, 0) = huge;
    a(1, 1) = 0.25;
    Matrix b(columns, 1, huge / 8);
    Matrix x(columns, 1);
    x(0, 0) = 0.125;
    x(1, 0) = huge / 2;
    const Placed on_a = place(a);
    Placed on_b = place(b);
    tile::gels(*on_a, *on_b);
    EXPECT_TRUE(std::ranges::equal(on_b.values().entries(), x.entries()));
  }
}

TEST_P(TileQr, LeastSquaresReportsADependentColumn) {
  for (const Op view : {Op::NoTrans, Op::ConjTrans}) {
    Matrix a = random().matrix(60, 30);
    for (Index i = 0; i < 60; ++i) a(i, 25) = rounded(precision(), a(i, 2) - 3.0 * a(i, 19));
    const Placed on_a = place(applied(view, a));
    Placed on_b = place(random().matrix(60, 2));
    tile::gels(*on_a, *on_b);
    EXPECT_EQ(failure_at_wait(), 26);
    EXPECT_TRUE(is_all_nan(on_b.values()));
  }
}

TEST_P(TileQr, SingleTileTasks) {
  const Matrix a = random().matrix(6, 15);
  const Matrix square = random().matrix(6, 6);
  Placed on_a = place(a, {16, 16});
  const Placed t = place(Matrix(6, 6), {16, 16});
  const Placed on_square = place(square, {16, 16});
  Placed c = place(a, {16, 16});
  Placed result = place(a, {16, 16});
  tile::submit<tile::Gelqt>(*on_a, *t);
  tile::submit<tile::Unmlq>(Side::Right, Op::ConjTrans, *on_a, *t, *c);
  tile::submit<tile::Symm>(1, on_square->symmetric(Uplo::Upper), *c, 0, *result);
  const Matrix l = meaning(on_a.values(), tile::Structure::Triangular, Uplo::Lower);
  EXPECT_TRUE(
      is_close(result.values(), product(meaning(square, tile::Structure::Symmetric, Uplo::Upper), l), 15));
}

}  // namespace
}  // namespace basalt::test
