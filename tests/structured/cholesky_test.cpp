#include <algorithm>

#include "dense/lapack.hpp"
#include "structured/support.hpp"
#include "support/fixture.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

struct Sizes {
  Index n;
  Index kd;
  Index nrhs = 1;
  Index count = 3;
  Placement placement{};
};

/// One triangle of band storage.
struct Triangle {
  Uplo uplo;
  Index n;
  Index kd;

  [[nodiscard]] Index row_of(Index stored_row, Index j) const {
    return j + stored_row - (uplo == Uplo::Upper ? kd : 0);
  }
  [[nodiscard]] bool has(Index stored_row, Index j) const {
    return 0 <= row_of(stored_row, j) && row_of(stored_row, j) < n;
  }

  /// The corner is NaN.
  [[nodiscard]] Matrix stored(const Matrix& a) const {
    Matrix ab(kd + 1, n, not_a_number);
    for (Index j = 0; j < n; ++j) {
      for (Index row = 0; row <= kd; ++row) {
        if (has(row, j)) ab(row, j) = a(row_of(row, j), j);
      }
    }
    return ab;
  }
};

struct Results {
  std::vector<Matrix> ab;
  std::vector<Matrix> x;
  std::vector<Info> info;
};

class BandCholeskyTest : public BackendTest {
 protected:
  Matrix definite(Index n, Index kd) {
    Matrix a(n, n);
    for (Index j = 0; j < n; ++j) {
      a(j, j) = rounded(precision(), random().real(2, 3) * static_cast<double>(kd + 1));
      for (Index i = j + 1; i <= std::min(j + kd, n - 1); ++i)
        a(j, i) = std::conj(a(i, j) = random().number());
    }
    return a;
  }

  /// Runs pbtrf, pbtrs on its factors, and pbsv. The batch repeats `members`, which have `infos`.
  void check(Uplo uplo, const Sizes& sizes, const std::vector<Matrix>& members,
             const std::vector<Info>& infos) {
    const Triangle triangle{uplo, sizes.n, sizes.kd};
    std::vector<Matrix> ab;
    std::vector<Matrix> b;
    std::vector<Matrix> wanted_factors;
    for (std::size_t member = 0; member < members.size(); ++member) {
      ab.push_back(triangle.stored(members[member]));
      b.push_back(random().matrix(sizes.n, sizes.nrhs));
      Matrix factor = members[member];
      if (infos[member] == 0 && sizes.n > 0) dense::lapack::potrf(uplo, factor);
      wanted_factors.push_back(triangle.stored(factor));
    }
    std::vector<Matrix> factors;
    for (const Routine routine : {Routine::Pbtrf, Routine::Pbtrs, Routine::Pbsv}) {
      const Index nrhs = routine == Routine::Pbtrf ? 0 : sizes.nrhs;
      const Problem problem{routine,  precision(), Op::NoTrans, sizes.n,    sizes.n,
                            sizes.kd, sizes.kd,    nrhs,        sizes.count};
      const bool only_solves = routine == Routine::Pbtrs;
      if (only_solves && factors.empty()) return;
      for_each_variant(
          problem, fmt::format("{} {}", static_cast<char>(uplo), sizes.placement.name),
          [&](const Queue& forced) {
            const Results results = run(forced, routine, triangle, sizes, only_solves ? factors : ab, b);
            for (std::size_t member = 0; member < results.info.size(); ++member) {
              const Info wanted = infos[member % infos.size()];
              require(results.info[member] == wanted, "member {} has info {}, not {}", member,
                      results.info[member], wanted);
            }
            for (std::size_t member = 0; member < results.x.size(); ++member) {
              if (infos[member] == 0) require_close(triangle, results.ab[member], wanted_factors[member]);
              if (nrhs == 0) continue;
              const Matrix& x = results.x[member];
              infos[member] == 0 ? require_solution(precision(), members[member], sizes.kd, b[member], x)
                                 : require_nan(x);
            }
            if (routine == Routine::Pbtrf) factors = results.ab;
          });
    }
  }

  void check_random(const Sizes& sizes) {
    for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
      std::vector<Matrix> members(sizes.placement.shares_inputs ? 1 : std::min<Index>(sizes.count, 3));
      std::ranges::generate(members, [&] { return definite(sizes.n, sizes.kd); });
      check(uplo, sizes, members, std::vector<Info>(members.size()));
    }
  }

 private:
  /// The matrices are well conditioned, so their factors must agree entry by entry.
  static void require_close(const Triangle& triangle, const Matrix& factor, const Matrix& wanted) {
    const double bound = 8 * Arithmetic(precision()).epsilon * static_cast<double>(triangle.kd + 1);
    for (Index j = 0; j < triangle.n; ++j) {
      for (Index row = 0; row <= triangle.kd; ++row) {
        require(!triangle.has(row, j) || magnitude(factor(row, j) - wanted(row, j)) <= bound,
                "row {} of column {} of the factor is not LAPACK's", row, j);
      }
    }
  }

  static Results run(const Queue& queue, Routine routine, const Triangle& triangle, const Sizes& sizes,
                     const std::vector<Matrix>& ab, const std::vector<Matrix>& b) {
    Operand band = operand_of("ab", precision(), ab);
    if (routine != Routine::Pbtrs) band.is_output = [&](Index row, Index j) { return triangle.has(row, j); };
    DeviceArrays bands(queue, band, sizes.count, sizes.placement);
    DeviceArrays rhs(queue, operand_of("b", precision(), b, everywhere), sizes.count, sizes.placement);
    bands.upload();
    rhs.upload();
    Buffer<Info> info(queue, std::vector<Info>(sizes.count, -77));
    with_scalar(precision(), [&]<class T>() {
      const HermitianBandBatch<T> a{bands.argument().batch<T>(), sizes.n, sizes.kd, bands.argument().ld};
      const MatrixBatch<T> x{rhs.argument().batch<T>(), sizes.n, sizes.nrhs, rhs.argument().ld};
      const std::span<Info> outcomes(info.data(), sizes.count);
      if (routine == Routine::Pbtrf) pbtrf(queue, triangle.uplo, a, outcomes);
      if (routine == Routine::Pbtrs) pbtrs(queue, triangle.uplo, a, x, outcomes);
      if (routine == Routine::Pbsv) pbsv(queue, triangle.uplo, a, x, outcomes);
    });
    return {distinct_results(bands, precision(), ab), distinct_results(rhs, precision(), b), info.to_host()};
  }
};

BASALT_SUITE(BandCholeskySmoke, BandCholeskyTest, "");
BASALT_SUITE(BandCholesky, BandCholeskyTest, "");
BASALT_SUITE(BandCholeskyStress, BandCholeskyTest, "");

TEST_P(BandCholeskySmoke, NarrowAndWide) {
  check_random({.n = 9, .kd = 2, .nrhs = 2});
  check_random({.n = 21, .kd = 13, .count = 1});
}

TEST_P(BandCholesky, WidthsAroundEachBoundary) {
  for (const Index kd : {0, 1, 3, 4, 7, 8, 15, 16, 31, 32}) check_random({.n = kd + 6, .kd = kd, .count = 2});
  for (const Index n : {0, 1, 2, 5}) check_random({.n = n, .kd = 4});
  check_random({.n = 10, .kd = 1, .count = 37});
  // The CPU's copy of a wide band slides only in a long matrix.
  if (is_emulated() || is_openmp()) return;
  for (const Index kd : {5, 41, 90}) check_random({.n = 5 * kd + 150, .kd = kd, .count = 2});
}

TEST_P(BandCholesky, WideBandsEndWithinTheMatrix) {
  for (const Index kd : {31, 33, 64, 130}) check_random({.n = kd + 70, .kd = kd, .count = 1});
  check_random({.n = 40, .kd = 70, .count = 1});
}

TEST_P(BandCholesky, EveryPlacement) {
  for (const Placement& placement : placements)
    check_random({.n = 7, .kd = 2, .nrhs = 2, .count = 5, .placement = placement});
}

TEST_P(BandCholeskyStress, RandomCalls) {
  repeat([&] {
    check_random({.n = random().integer(1, 60),
                  .kd = random().integer(0, 35),
                  .nrhs = random().integer(0, 3),
                  .count = random().integer(1, is_emulated() ? 3 : 20),
                  .placement = random().pick(placements)});
  });
}

TEST_P(BandCholesky, OneFactorServesManySystems) {
  check_random({.n = 8, .kd = 2, .nrhs = 35, .count = 2});
  check_random({.n = 8, .kd = 2, .count = 35, .placement = {.name = "shared", .shares_inputs = true}});
}

TEST_P(BandCholesky, IndefiniteMembersReportTheirMinorAndSpareTheOthers) {
  for (const auto [kd, n] : {std::array<Info, 2>{1, 19}, {5, 19}, {33, 50}}) {
    std::vector members{definite(n, kd), definite(n, kd), definite(n, kd), definite(n, kd), definite(n, kd)};
    members[1](0, 0) = 0;
    members[2](10, 10) = members[2](15, 15) = -1;
    members[4](n - 1, n - 2) = members[4](n - 2, n - 1) = rounded(precision(), not_a_number);
    for (const Uplo uplo : {Uplo::Lower, Uplo::Upper})
      check(uplo, {.n = n, .kd = kd, .count = 6}, members, {0, 1, 11, 0, n});
  }
}

TEST_P(BandCholesky, MisuseNamesTheArgument) {
  with_scalar(precision(), [&]<class T>() {
    Buffer<T> memory(queue(), 64);
    Buffer<Info> info(queue(), 1);
    const auto refused = [&](Uplo uplo, Index kd, Index ldab, Index b_rows) {
      const Batch<T> one = single(memory.data());
      const auto call = [&] {
        pbsv<T>(queue(), uplo, {one, 4, kd, ldab}, {one, b_rows, 1, 8}, {info.data(), 1});
      };
      return std::string(error_from(call).argument());
    };
    EXPECT_EQ(refused(std::bit_cast<Uplo>('X'), 1, 2, 4), "uplo");
    EXPECT_EQ(refused(Uplo::Lower, -1, 2, 4), "kd");
    EXPECT_EQ(refused(Uplo::Upper, 2, 2, 4), "ldab");
    EXPECT_EQ(refused(Uplo::Lower, 1, 2, 5), "b.rows");
  });
}

}  // namespace
}  // namespace basalt::test
