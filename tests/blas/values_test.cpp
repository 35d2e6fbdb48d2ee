// Subnormal, infinite and missing numbers, and triangles that are singular or badly conditioned.
#include <algorithm>

#include "blas/fixture.hpp"
#include "core/routines.hpp"
#include "support/flush_to_zero.hpp"

namespace basalt::test {
namespace {

class ValueTest : public BlasTest {
 protected:
  /// Calls `check_job` with a plain job of each typical size.
  void for_typical_jobs(std::span<const Routine> routines, Index count,
                        const std::function<void(BlasJob&)>& check_job) {
    for (const Routine routine : routines) {
      for (const Sizes& sizes : typical_sizes()) {
        BlasJob job = plain_job(random_options(routine), sizes, count);
        if (takes_turn(job.options, sizes)) check_job(job);
      }
    }
  }

  /// Gives a job small whole numbers, and returns its outputs. A triangle gets 2 on its diagonal and few
  /// other entries, so that all arithmetic is exact in any order.
  std::vector<Matrix> make_exact(BlasJob& job) {
    job.options.diag = Diag::NonUnit;
    for (BlasMember& member : job.members) {
      for (Matrix* matrix : {&member.a, &member.b, &member.c}) {
        for (Number& x : matrix->entries()) x = {std::round(2 * x.real()), std::round(2 * x.imag())};
      }
      for (Index j = 0; is_triangular(job.options.routine) && j < member.a.rows(); ++j) {
        for (Index i = 0; i < member.a.rows(); ++i) member.a(i, j) = i == j ? 2 : i / 2 == j / 2 ? 1 : 0;
      }
      member.alpha = member.beta = 1;
    }
    std::vector<Matrix> outputs = DeviceBlasJob(queue(), precision(), job).run(queue());
    require_right(job, outputs);
    return outputs;
  }

  /// Scales an exact job until A and C hold subnormal numbers, or in a rank-k update, C and the products.
  static void make_subnormal(BlasJob& job, std::vector<Matrix>& outputs) {
    const Arithmetic arithmetic(precision());
    const int half = (arithmetic.min_exponent - arithmetic.digits + 8) / 2;
    const Routine routine = job.options.routine;
    for (BlasMember& member : job.members) {
      member.a.scale(is_rank_k(routine) ? half : 2 * half);
      if (routine != Routine::Trmm) member.c.scale(2 * half);
    }
    for (Matrix& output : outputs) output.scale(routine == Routine::Trsm ? 0 : 2 * half);
  }

  static void require_equal(const Options& options, const Matrix& actual, const Matrix& expected) {
    for (Index j = 0; j < expected.columns(); ++j) {
      for (Index i = 0; i < expected.rows(); ++i) {
        require(actual(i, j) == expected(i, j) || !options.writes(i, j), "entry ({}, {}) is {} instead of {}",
                i, j, actual(i, j).real(), expected(i, j).real());
      }
    }
  }
};

BASALT_SUITE(BlasValues, ValueTest, "");

TEST_P(BlasValues, SubnormalsAreKept) {
  for_typical_jobs(blas_routines, 2, [&](BlasJob& job) {
    std::vector<Matrix> expected = make_exact(job);
    make_subnormal(job, expected);
    check(job,
          [&](Index member, const Matrix& output) { require_equal(job.options, output, expected[member]); });
  });
}

TEST_P(BlasValues, TrsmDividesByHugeNumbers) {
  for_typical_jobs(std::array{Routine::Trsm}, 2, [&](BlasJob& job) {
    const std::vector<Matrix> expected = make_exact(job);
    for (BlasMember& member : job.members) {
      member.a.scale(Arithmetic(precision()).max_exponent - 4);
      member.c.scale(Arithmetic(precision()).max_exponent - 4);
    }
    check(job,
          [&](Index member, const Matrix& output) { require_equal(job.options, output, expected[member]); });
  });
}

TEST_P(BlasValues, AMemberOfNaNsDisturbsNoOther) {
  for_typical_jobs(blas_routines, 8, [&](BlasJob& job) {
    BlasJob spoilt = job;
    for (Matrix* matrix : {&spoilt.members[1].a, &spoilt.members[1].b, &spoilt.members[1].c}) {
      std::ranges::fill(matrix->entries(), not_a_number);
    }
    DeviceBlasJob first(queue(), precision(), job);
    DeviceBlasJob second(queue(), precision(), spoilt);
    for_each_variant(first.arguments().problem(), job.describe(), [&](const Queue& queue) {
      const std::vector<Matrix> before = first.run(queue);
      const std::vector<Matrix> after = second.run(queue);
      require(identical(before[0], after[0]) && identical(before[2], after[2]),
              "a neighbour changed its bits");
    });
  });
}

// A kernel that pads a tile with stale or repeated entries, and multiplies them by 0, fails this.
TEST_P(BlasValues, ANaNReachesOnlyItsOwnColumn) {
  for_typical_jobs(std::array{Routine::Gemm, Routine::Symm, Routine::Trmm, Routine::Trsm}, 1,
                   [&](BlasJob& job) {
                     job.options.side = Side::Left;
                     job.options.op_b = Op::NoTrans;
                     job = plain_job(job.options, job.sizes, 1);
                     const std::vector<Matrix> clean = make_exact(job);
                     Matrix& b = is_triangular(job.options.routine) ? job.members[0].c : job.members[0].b;
                     const Index last = b.columns() - 1;
                     b(b.rows() - 1, last) = not_a_number;
                     check(job, [&](Index /*member*/, Matrix output) {
                       require(std::isnan(output(output.rows() - 1, last).real()), "the NaN was lost");
                       for (Index i = 0; i < output.rows(); ++i) output(i, last) = clean[0](i, last);
                       require_equal(job.options, output, clean[0]);
                     });
                   });
}

TEST_P(BlasValues, CopiesKeepInfinitiesAndSigns) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for_typical_jobs(
      std::array{Routine::Copy, Routine::Transpose, Routine::TransposeInPlace}, 1, [&](BlasJob& job) {
        const bool is_copy = job.options.routine == Routine::Copy;
        Matrix& input =
            job.options.routine == Routine::TransposeInPlace ? job.members[0].c : job.members[0].a;
        const std::array specials{Number(infinity, 1), Number(-0.0, -infinity),
                                  Number(-1, not_a_number.imag()), Number(-0.0, -0.0)};
        for (Number& x : input.entries()) x = rounded(precision(), random().pick(specials));
        const bool conjugates = job.options.op == Op::ConjTrans && Arithmetic(precision()).is_complex;
        check(job, [&](Index /*member*/, const Matrix& output) {
          require(identical(output, is_copy ? input : transposed(input, conjugates)), "bits have changed");
        });
      });
}

TEST_P(BlasValues, AZeroOnTheDiagonalGivesNoPlausibleSolution) {
  for_typical_jobs(std::array{Routine::Trsm, Routine::Trsm}, 3, [&](BlasJob& job) {
    job.options.diag = Diag::NonUnit;
    const Index zero = random().integer(0, job.members[1].a.rows() - 1);
    job.members[1].a(zero, zero) = 0;
    const bool is_left = job.options.side == Side::Left;
    check(job, [&](Index member, const Matrix& x) {
      if (member != 1) BlasOracle(precision(), job.options, job.members[member]).require_right(x);
      for (Index i = 0; member == 1 && i < (is_left ? x.columns() : x.rows()); ++i) {
        require(!std::isfinite(magnitude(is_left ? x(zero, i) : x(i, zero))),
                "unknown {} of system {} is finite", zero, i);
      }
    });
  });
}

// Multiplying by the inverses of diagonal blocks would leave a large residual here.
TEST_P(BlasValues, TrsmIsBackwardStableOnBadlyConditionedTriangles) {
  for_typical_jobs(std::array{Routine::Trsm, Routine::Trsm}, 1, [&](BlasJob& job) {
    BlasMember& member = job.members.front();
    for (Index j = 0; j < member.a.rows(); ++j) {
      for (Index i = 0; i < member.a.rows(); ++i) {
        member.a(i, j) = i == j             ? 1
                         : i / 16 == j / 16 ? rounded(precision(), -0.9 + 0.1 * random().number())
                                            : 0;
      }
    }
    // B is A times a solution of modest size.
    BlasJob product = job;
    product.options.routine = Routine::Trmm;
    member.c = DeviceBlasJob(queue(), precision(), product).run(queue()).front();
    check(job);
  });
}

#ifdef __SSE__
BASALT_SUITE(BlasFlushToZero, ValueTest, "cpu");

TEST_P(BlasFlushToZero, IsClearedAndRestored) {
  for_typical_jobs(blas_routines, 1, [&](BlasJob& job) {
    if (!takes_share()) return;
    std::vector<Matrix> expected = make_exact(job);
    make_subnormal(job, expected);
    job.count = job.sizes.m == 13 ? 100 : 1;
    DeviceBlasJob on_device(queue(), precision(), job);
    for_each_variant(on_device.arguments().problem(), job.describe(), [&](const Queue& queue) {
      on_device.upload();
      while_flushing_to_zero([&] { on_device.arguments().call(queue); });
      require_equal(job.options, on_device.download().front(), expected.front());
    });
  });
}
#endif

}  // namespace
}  // namespace basalt::test
