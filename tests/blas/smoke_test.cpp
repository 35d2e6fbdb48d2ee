// Every kernel once, on batches small enough for compute-sanitizer and qemu: --gtest_filter=*Smoke*.
#include "blas/fixture.hpp"

namespace basalt::test {
namespace {

BASALT_SUITE(BlasSmoke, BlasTest, "");

TEST_P(BlasSmoke, TypicalShapes) {
  for (const Routine routine : blas_routines) {
    for (const Sizes& sizes : typical_sizes()) check(plain_job(random_options(routine), sizes, 2));
  }
}

TEST_P(BlasSmoke, ShortPointerArrays) {
  for (const Routine routine : blas_routines) {
    for (Index count = 1; count <= 5; ++count) {
      BlasJob job = plain_job(random_options(routine), {3, 3, 3}, count);
      job.placements.fill({"pointers", Layout::Pointers});
      job.alpha_per_member = job.beta_per_member = count % 2 == 1;
      if (takes_turn(job.options, job.sizes)) check(job);
    }
  }
}

}  // namespace
}  // namespace basalt::test
