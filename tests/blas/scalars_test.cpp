// What alpha = 0, beta = 0 and empty sizes mean. The jobs hold NaN wherever these say not to read.
#include "blas/fixture.hpp"

namespace basalt::test {
namespace {

class ScalarTest : public BlasTest {
 protected:
  /// Gives the members these scalars in turn. A list of one makes that scalar one value for the batch.
  void check_scalars(const std::vector<Number>& alphas, const std::vector<Number>& betas) {
    for (const Routine routine : blas_routines) {
      for (const Sizes& sizes : typical_sizes()) {
        BlasJob job = plain_job(random_options(routine), sizes, sizes.m < 10 ? 19 : 3);
        if (!job.options.has_alpha() || !takes_turn(job.options, sizes)) continue;
        job.alpha_per_member = alphas.size() > 1;
        job.beta_per_member = betas.size() > 1;
        for (std::size_t i = 0; i < job.members.size(); ++i) {
          job.members[i].alpha = alphas[i % alphas.size()];
          job.members[i].beta = betas[i % betas.size()];
        }
        check(job);
      }
    }
  }
};

BASALT_SUITE(BlasScalars, ScalarTest, "");

TEST_P(BlasScalars, ZeroBetaDoesNotReadTheOutput) {
  check_scalars({0.5}, {0});
  check_scalars({1}, {0, 1, -0.25});
}

TEST_P(BlasScalars, ZeroAlphaDoesNotReadTheInputs) {
  for (const double beta : {0.0, 1.0, -0.25}) check_scalars({0}, {beta});
  check_scalars({0}, {0.5, 0, 1});
}

TEST_P(BlasScalars, AZeroAlphaStopsNoOtherMember) {
  check_scalars({0, 0.5, -1}, {1});
  check_scalars({0, 2, 0}, {0.5, 0, 0});
}

TEST_P(BlasScalars, EmptySizesDoAsInBlas) {
  for (const Routine routine : blas_routines) {
    for (const Sizes& sizes : {Sizes{0, 3, 2}, {3, 0, 2}, {3, 2, 0}, {35, 130, 0}, {0, 0, 0}}) {
      for (int repeat = 0; repeat < 3; ++repeat) {
        const Options options = random_options(routine);
        if (takes_turn(options, sizes)) check(random_job(options, sizes));
      }
    }
  }
}

TEST_P(BlasScalars, NoMembersNeedNoArrays) {
  for (const Routine routine : blas_routines) {
    const OperandArgument absent{{.ld = 3}, 3, 3};
    const BlasArguments arguments{precision(), random_options(routine), absent, absent, absent, {0, true},
                                  {0, true}};
    EXPECT_NO_THROW(arguments.call(queue())) << to_string(routine);
  }
  EXPECT_NO_THROW(queue().sync());
}

TEST_P(BlasScalars, InputsThatAreNotReadMayBeNull) {
  for (const Routine routine : blas_routines) {
    BlasJob job = plain_job(random_options(routine), {3, 4, 2}, 1);
    if (!job.options.has_alpha()) continue;
    job.members.front().alpha = 0;
    DeviceBlasJob on_device(queue(), precision(), job);
    BlasArguments arguments = on_device.arguments();
    arguments.a.array.base = arguments.b.array.base = nullptr;
    arguments.call(queue());
    BlasOracle(precision(), job.options, job.members.front()).require_right(on_device.download().front());
  }
}

}  // namespace
}  // namespace basalt::test
