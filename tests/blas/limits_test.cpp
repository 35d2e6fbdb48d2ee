// Counts, offsets and callers beyond the usual.
#include <algorithm>

#include "blas/fixture.hpp"
#include "support/far_arrays.hpp"

namespace basalt::test {
namespace {

class BlasLimitTest : public BlasTest {
 protected:
  /// The three operands share `memory`, each in its own slot.
  void check_spread(std::byte* memory, const Options& options, const Sizes& sizes, Spread spread) {
    const Index element_bytes = Arithmetic(precision()).element_bytes;
    BlasJob job = plain_job(options, sizes, 3);
    std::ranges::generate(job.backwards, [&] { return random().integer(0, 1) == 0; });
    DeviceBlasJob packed(queue(), precision(), job);
    BlasArguments arguments = packed.arguments();
    std::vector<FarArrays> far;
    for (OperandArgument* operand : {&arguments.a, &arguments.b, &arguments.c}) {
      if (operand->rows == 0) continue;
      const Index direction = operand->array.ld < 0 ? -1 : 1;
      operand->array.ld *= direction;
      std::byte* slot = memory + std::ssize(far) * FarArrays::slot * element_bytes;
      operand->array = far.emplace_back(operand->array, element_bytes, slot, spread).argument();
      operand->array.ld *= direction;
    }
    const std::string detail =
        fmt::format("{}, ld {}, stride {}", job.describe(), arguments.c.array.ld, arguments.c.array.stride);
    for_each_variant(arguments.problem(), detail, [&](const Queue& queue) {
      packed.upload();
      for (const FarArrays& arrays : far) arrays.scatter(queue);
      arguments.call(queue);
      far.back().gather(queue);
      require_right(job, packed.download());
    });
  }
};

BASALT_SUITE(BlasLimits, BlasLimitTest, "");

TEST_P(BlasLimits, OffsetsReachPast32Bits) {
  const std::shared_ptr<std::byte> memory =
      FarArrays::memory(queue(), is_on_gpu(), Arithmetic(precision()).element_bytes);
  if (!memory) GTEST_SKIP() << "no room for 2^31 elements";
  for (const Routine routine : blas_routines) {
    for (const Spread spread : {Spread::Columns, Spread::Members, Spread::MembersBackwards}) {
      for (const Sizes& sizes : {Sizes{2, 2, 2}, Sizes{3, 3, 3}, Sizes{35, 18, 9}}) {
        const Options options = random_options(routine);
        if (takes_turn(options, sizes)) check_spread(memory.get(), options, sizes, spread);
      }
    }
  }
}

TEST_P(BlasLimits, MoreMembersThanAGridHasBlocks) {
  for (const Routine routine : blas_routines) {
    const bool is_longest = is_on_gpu() && routine == Routine::Gemm && precision() == Precision::S;
    const Index on_device = is_longest ? 524'281 : 65'537;
    const Index count = is_emulated() ? 70 : on_device;
    BlasJob job = plain_job(random_options(routine), {2, 2, 2}, count);
    // Each precision takes a share of the routines, since the cost is in the count.
    if (!is_longest && !takes_share()) continue;
    if (job.options.has_alpha() && !is_longest) {
      job.alpha_per_member = true;
      job.members.front().alpha = 0;
    }
    check(job);
  }
}

TEST_P(BlasLimits, MoreColumnsThanAGridHasBlocks) {
  const Index n = is_emulated() ? 300 : 70'001;
  for (const Routine routine :
       {Routine::Gemm, Routine::Gemv, Routine::Geru, Routine::Symm, Routine::Trsm, Routine::Transpose}) {
    Options options = random_options(routine);
    options.side = Side::Left;
    if (takes_share()) check(plain_job(options, {2, n, 2}, 1));
    options.side = Side::Right;
    if (takes_share()) check(plain_job(options, {n, 2, 2}, 1));
  }
}

TEST_P(BlasLimits, MembersLargerThanACacheBlock) {
  const auto check_large = [&](Routine routine, const Sizes& sizes, Side side = Side::Left) {
    Options options = random_options(routine);
    options.side = side;
    if (takes_turn(options, sizes)) check(plain_job(options, sizes, 1));
  };
  check_large(Routine::Gemm, {410, 53, 270});
  check_large(Routine::Gerc, {4200, 18});
  check_large(Routine::Hemm, {410, 20});
  check_large(Routine::Symm, {20, 410}, Side::Right);
  check_large(random().pick(std::array{Routine::Syrk, Routine::Herk}), {0, 400, 131});
  check_large(Routine::Transpose, {700, 531});
  check_large(Routine::Transpose, {1100, 48});
  check_large(Routine::Trsm, {40, 150});
  check_large(Routine::Trmm, {150, 40}, Side::Right);
}

// Races show when many teams, on a GPU or on threads, work at once.
TEST_P(BlasLimits, CopiesAgreeOnABusyDevice) {
  for (const Routine routine : blas_routines) {
    for (const Sizes& sizes : typical_sizes()) {
      const Index entries = is_on_gpu() ? 300'000 : 30'000;
      const Index count = is_emulated() ? 7 : 4 + entries / (sizes.m * sizes.n + 10);
      const Options options = random_options(routine);
      if (takes_share()) check(plain_job(options, sizes, count));
    }
  }
}

TEST_P(BlasLimits, CallersOnSeveralThreadsGetTheBitsOfOne) {
  const auto callers = static_cast<int>(blas_routines.size());
  const Sizes sizes = is_emulated() ? Sizes{2, 3, 4} : typical_sizes().back();
  std::vector<BlasJob> jobs;
  jobs.reserve(callers);
  for (const Routine routine : blas_routines) jobs.push_back(plain_job(random_options(routine), sizes, 2));
  std::vector<std::vector<Matrix>> outputs(callers);
  std::vector<std::string> faults(callers);
#pragma omp parallel for num_threads(4)
  for (int caller = 0; caller < callers; ++caller) {
    try {
      const Queue own = make_queue(GetParam().backend);
      outputs[caller] = DeviceBlasJob(own, precision(), jobs[caller]).run(own);
    } catch (const std::exception& fault) {
      faults[caller] = fault.what();
    }
  }
  for (int caller = 0; caller < callers; ++caller) {
    ASSERT_EQ(faults[caller], "");
    const std::vector<Matrix> serial = DeviceBlasJob(queue(), precision(), jobs[caller]).run(queue());
    EXPECT_TRUE(identical(outputs[caller].back(), serial.back())) << to_string(jobs[caller].options.routine);
  }
}

}  // namespace
}  // namespace basalt::test
