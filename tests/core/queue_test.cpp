#include <sys/wait.h>
#include <unistd.h>
#include <basalt/tuning.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/fixture.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

BASALT_SUITE(CpuQueue, BackendTest, "cpu");
BASALT_SUITE(Variants, BackendTest, "");

TEST_P(CpuQueue, DescribesItsDevice) {
  const Device cpu = devices().front();
  EXPECT_EQ(cpu.kind, DeviceKind::Cpu);
  EXPECT_GT(cpu.memory_bytes, 0U);
  EXPECT_EQ(Queue::cpu(3).device().processors, 3);
  if (const char* forced = std::getenv("BASALT_ISA")) {
    EXPECT_EQ(cpu.architecture, forced);
  }
}

TEST_P(CpuQueue, RefusesNegativeThreads) {
  EXPECT_EQ(error_from([] { Queue::cpu(-1); }).argument(), "threads");
}

TEST_P(CpuQueue, WorksInAForkedChild) {
  if (precision() != Precision::D) GTEST_SKIP() << "one precision is enough";
  const Queue team = Queue::cpu(2);
  const auto copies = [&] {
    constexpr Index count = 1000;
    const std::vector<double> from(100 * count, 7);
    std::vector<double> to(from.size());
    copy<double>(team, VectorBatch<const double>::packed(from.data(), 100, count),
                 VectorBatch<double>::packed(to.data(), 100, count));
    return from == to;
  };
  ASSERT_TRUE(copies());
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    _exit(copies() && team.processors() == 1 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_P(Variants, TheTableChoosesOneThatIsListed) {
  constexpr std::array<Index, 12> sizes{1, 2, 3, 4, 8, 16, 17, 32, 33, 100, 1000, 100'000};
  for (int draw = 0; draw < 3000; ++draw) {
    Problem problem{.routine = random().pick(std::array{Routine::Gbtrf, Routine::Gbtrs, Routine::Gbsv}),
                    .precision = precision(),
                    .n = random().pick(sizes),
                    .kl = random().pick(sizes) - 1,
                    .ku = random().pick(sizes) - 1,
                    .count = random().pick(sizes)};
    problem.m = problem.routine == Routine::Gbtrf && draw % 2 == 0 ? random().pick(sizes) : problem.n;
    if (problem.routine != Routine::Gbtrf) problem.nrhs = random().pick(sizes);
    if (problem.routine == Routine::Gbtrs)
      problem.op = random().pick(std::array{Op::NoTrans, Op::Trans, Op::ConjTrans});
    const Variant chosen = chosen_variant(queue(), problem);
    ASSERT_EQ(std::ranges::count(variants(queue(), problem), chosen), 1)
        << to_string(chosen) << " for " << describe(problem);
  }
}

BASALT_SUITE(GpuRules, BackendTest, "emulated32");

TEST_P(GpuRules, GoByTheMembersForEachMultiprocessor) {
  const auto members_a_block = [&](Index each) {
    return built_in_variant(queue(), {Routine::Gbtrf, precision(), Op::NoTrans, 99, 99, 1, 1, 0,
                                      each * queue().processors()})
        .members;
  };
  EXPECT_EQ(members_a_block(4), 4);
  EXPECT_EQ(members_a_block(5), 8);
}

TEST_P(Variants, AForcedOneIsChosenOrRefused) {
  const Problem gbsv{Routine::Gbsv, precision(), Op::NoTrans, 9, 9, 1, 1, 1, 100};
  const Problem gbtrf{Routine::Gbtrf, precision(), Op::NoTrans, 900, 900, 200, 200, 0, 100};
  const std::vector<Variant> for_gbtrf = variants(queue(), gbtrf);
  for (const Variant& variant : variants(queue(), gbsv)) {
    const Queue forced = queue().forcing(variant);
    EXPECT_EQ(chosen_variant(forced, gbsv), variant);
    if (std::ranges::contains(for_gbtrf, variant)) continue;
    EXPECT_EQ(error_from([&] { chosen_variant(forced, gbtrf); }).argument(), "variant");
  }
  EXPECT_EQ(queue().forced(), nullptr);
  EXPECT_EQ(error_from([&] { return queue().forcing({.kernel = "no such kernel"}); }).argument(), "variant");
}

}  // namespace
}  // namespace basalt::test
