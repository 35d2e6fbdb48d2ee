#include "tile/fixture.hpp"

namespace basalt::test {
namespace {

using dense::lapack::product;
using tile::Structure;

BASALT_TILE_SUITE(TileBlas, TileTest);

constexpr std::array all_structures{Structure::General, Structure::Triangular, Structure::UnitTriangular,
                                    Structure::Symmetric, Structure::Hermitian};

TEST_P(TileBlas, GemmInEveryView) {
  for (const Op op_a : all_ops) {
    for (const Op op_b : all_ops) {
      const Op op_c = random().pick(all_ops);
      const Matrix a = random().matrix(any_size(), any_size());
      const Matrix b = random().matrix(a.columns(), any_size());
      const Matrix c = random().matrix(a.rows(), b.columns());
      const Number alpha = random().number();
      const Number beta = random().number();
      const Placed on_a = place(applied(op_a, a));
      const Placed on_b = place(applied(op_b, b));
      Placed on_c = place(applied(op_c, c));
      tile::gemm(alpha, on_a->applying(op_a), on_b->applying(op_b), beta, on_c->applying(op_c));
      EXPECT_TRUE(is_close(applied(op_c, on_c.values()), sum(alpha, product(a, b), beta, c), a.columns()));
    }
  }
}

TEST_P(TileBlas, ZeroScalarsLeaveTheirMatricesUnread) {
  const Matrix values = random().matrix(23, 23);
  const Placed given = place(values);
  const Placed junk = place(Matrix(23, 23, not_a_number));
  Placed c = place(Matrix(23, 23, not_a_number));
  tile::gemm(1, *given, *given, 0, *c);
  tile::gemm(0, *junk, *junk, 2, *c);
  tile::symm(Side::Left, 0, junk->symmetric(Uplo::Upper), *junk, 1, *c);
  tile::add(0, *junk, 1, *c);
  EXPECT_TRUE(is_close(c.values(), sum(2, product(values, values), 0, values), 23));
  tile::trsm(Side::Left, 0, junk->triangular(Uplo::Lower), *c);
  EXPECT_TRUE(identical(c.values(), Matrix(23, 23)));
}

TEST_P(TileBlas, LongSumsAreSharedOut) {
  const Matrix a = random().matrix(300, 7);
  const Placed on_a = place(a, {16, 16});
  Placed full = place(Matrix(7, 7, not_a_number), {16, 16});
  Placed half = place(Matrix(7, 7, not_a_number), {16, 16});
  tile::gemm(1, on_a->adjoint(), *on_a, 0, *full);
  tile::herk(1, on_a->adjoint(), 0, half->hermitian(Uplo::Upper));
  const Matrix gram = product(a, a, Op::ConjTrans);
  EXPECT_TRUE(is_close(full.values(), gram, 300));
  EXPECT_TRUE(is_close(half.values(), in_triangle(gram, Uplo::Upper), 300));
}

TEST_P(TileBlas, SymmDoesNotConjugateAndHemmDoes) {
  for (const Structure structure : {Structure::Symmetric, Structure::Hermitian}) {
    for (const Side side : both_sides) {
      for (const Uplo uplo : both_triangles) {
        const Matrix b = random().matrix(any_size(), any_size());
        const Matrix c = random().matrix(b.rows(), b.columns());
        const Index order = side == Side::Left ? b.rows() : b.columns();
        const Matrix a = in_triangle(random().matrix(order, order), uplo);
        const Matrix whole = meaning(a, structure, uplo);
        const Number alpha = random().number();
        const Placed on_a = place(a);
        const Placed on_b = place(b);
        Placed on_c = place(c);
        (structure == Structure::Symmetric ? tile::symm : tile::hemm)(side, alpha, on_a->as(structure, uplo),
                                                                      *on_b, 0.5, *on_c);
        EXPECT_TRUE(is_close(on_c.values(),
                             sum(alpha, side == Side::Left ? product(whole, b) : product(b, whole), 0.5, c),
                             order));
      }
    }
  }
}

TEST_P(TileBlas, RankUpdatesWriteOneTriangle) {
  for (const Op mirror : {Op::Trans, Op::ConjTrans}) {
    const Structure structure = mirror == Op::Trans ? Structure::Symmetric : Structure::Hermitian;
    for (const Uplo uplo : both_triangles) {
      for (const Op op : all_ops) {
        const Matrix a = random().matrix(any_size(), any_size());
        const Matrix b = random().matrix(a.rows(), a.columns());
        const Matrix c = random().matrix(a.rows(), a.rows());
        const Number alpha = random().number();
        const Placed on_a = place(applied(op, a));
        const Placed on_b = place(b);
        Placed once = place(c);
        Placed twice = place(c);
        if (mirror == Op::Trans) {
          tile::syrk(-2, on_a->applying(op), 0.5, once->symmetric(uplo));
          tile::syr2k(alpha, on_a->applying(op), *on_b, 0.5, twice->symmetric(uplo));
        } else {
          tile::herk(-2, on_a->applying(op), 0.5, once->hermitian(uplo));
          tile::her2k(alpha, on_a->applying(op), *on_b, 0.5, twice->hermitian(uplo));
        }
        const auto expected = [&](const Matrix& update) {
          return in_triangle(sum(1, update, 0.5, meaning(c, structure, uplo)), uplo, &c);
        };
        const Matrix mixed = sum(alpha, product(a, b, Op::NoTrans, mirror), 0, c);
        EXPECT_TRUE(is_close(once.values(), expected(sum(-2, product(a, a, Op::NoTrans, mirror), 0, c)),
                             a.columns()));
        EXPECT_TRUE(
            is_close(twice.values(), expected(sum(1, mixed, 1, applied(mirror, mixed))), a.columns()));
      }
    }
  }
}

TEST_P(TileBlas, TrsmUndoesTrmm) {
  for (const Side side : both_sides) {
    for (const Uplo uplo : both_triangles) {
      for (const Op op : all_ops) {
        const Structure structure =
            random().integer(0, 1) == 0 ? Structure::Triangular : Structure::UnitTriangular;
        const Matrix b = random().matrix(any_size(), any_size());
        const Index order = side == Side::Left ? b.rows() : b.columns();
        const Matrix a =
            in_triangle(sum(0.125, random().matrix(order, order), 2, identity(order, order)), uplo);
        const Number alpha = 2.0 * random().unit();
        const Placed on_a = place(a);
        Placed on_b = place(b);
        const Matrix whole = applied(op, meaning(a, structure, uplo));
        tile::trmm(side, alpha, on_a->as(structure, uplo).applying(op), *on_b);
        EXPECT_TRUE(is_close(on_b.values(),
                             sum(alpha, side == Side::Left ? product(whole, b) : product(b, whole), 0, b),
                             order));
        tile::trsm(side, 1.0 / alpha, on_a->as(structure, uplo).applying(op), *on_b);
        EXPECT_TRUE(is_close(on_b.values(), b, order));
      }
    }
  }
}

TEST_P(TileBlas, AddAndSetFollowTheStructures) {
  for (const Structure structure : all_structures) {
    for (const Uplo uplo : both_triangles) {
      const Index m = any_size();
      const Matrix a = random().matrix(m, structure >= Structure::Symmetric ? m : any_size());
      const Matrix b = random().matrix(m, a.columns());
      const Placed on_a = place(a);
      Placed on_b = place(b);
      tile::add(2, on_a->as(structure, uplo), -1, *on_b);
      EXPECT_TRUE(is_close(on_b.values(), sum(2, meaning(a, structure, uplo), -1, b), 1));
      tile::copy(*on_a, *on_b);
      tile::set(3, 5, on_b->triangular(uplo));
      EXPECT_TRUE(
          identical(on_b.values(),
                    in_triangle(sum(1, Matrix(m, a.columns(), 3), 2, identity(m, a.columns())), uplo, &a)));
    }
  }
}

TEST_P(TileBlas, Transposes) {
  for (const Op op : {Op::Trans, Op::ConjTrans}) {
    const Matrix a = random().matrix(37, 29);
    Placed on_a = place(a);
    Placed on_b = place(Matrix(29, 37, not_a_number));
    tile::transpose(op, *on_a, *on_b);
    tile::transpose(op, on_a->from(8, 0));
    EXPECT_TRUE(is_close(on_b.values(), applied(op, a), 0));
    EXPECT_TRUE(is_close(part(on_a.values(), {8, 29}, {0, 29}), applied(op, part(a, {8, 29}, {0, 29})), 0));
  }
}

double largest_column_sum(const Matrix& a) {
  double largest = 0;
  for (Index j = 0; j < a.columns(); ++j) {
    double total = 0;
    for (Index i = 0; i < a.rows(); ++i) total += std::abs(a(i, j));
    largest = std::max(largest, total);
  }
  return largest;
}

TEST_P(TileBlas, NormsAtAnyScale) {
  const Arithmetic arithmetic(precision());
  for (const Structure structure : all_structures) {
    const Uplo uplo = random().pick(both_triangles);
    const int exponent =
        random().pick(std::array{0, arithmetic.max_exponent - 8, arithmetic.min_exponent + 30});
    Matrix a = random().matrix(31, structure >= Structure::Symmetric ? 31 : any_size());
    const Matrix whole =
        meaning(a, structure == Structure::UnitTriangular ? Structure::Triangular : structure, uplo);
    a.scale(exponent);
    const Placed on_a = place(a);
    double largest = 0;
    double squares = 0;
    for (const Number entry : whole.entries()) {
      largest = std::max(largest, std::abs(entry));
      squares += std::norm(entry);
    }
    const tile::Matrix<> view =
        on_a->as(structure == Structure::UnitTriangular ? Structure::Triangular : structure, uplo);
    for (const auto& [kind, expected] :
         {std::pair{tile::Norm::Max, largest},
          {tile::Norm::Frobenius, std::sqrt(squares)},
          {tile::Norm::One, largest_column_sum(whole)},
          {tile::Norm::Infinity, largest_column_sum(transposed(whole, false))}}) {
      EXPECT_NEAR(std::ldexp(tile::norm(kind, view).get(), -exponent) / expected, 1, 30 * arithmetic.epsilon);
    }
    runtime().wait();
  }
}

TEST_P(TileBlas, NormsKeepNanAndCountAUnitDiagonal) {
  Matrix a(20, 20);
  a(3, 17) = not_a_number;
  const Placed on_a = place(a);
  for (const tile::Norm kind :
       {tile::Norm::Max, tile::Norm::One, tile::Norm::Infinity, tile::Norm::Frobenius})
    EXPECT_TRUE(std::isnan(tile::norm(kind, *on_a).get()));
  EXPECT_DOUBLE_EQ(tile::norm(tile::Norm::Frobenius, on_a->triangular(Uplo::Lower, Diag::Unit)).get(),
                   std::sqrt(20));
  EXPECT_EQ(tile::norm(tile::Norm::One, on_a->from(20, 0)).get(), 0);
  runtime().wait();
}

}  // namespace
}  // namespace basalt::test
