// Bad arguments are named, and refused before anything is written.
#include <limits>

#include "band/fixture.hpp"
#include "support/refusal.hpp"

namespace basalt::test {
namespace {

struct Misuse {
  /// The routines that it applies to.
  std::string_view routines;
  std::string_view argument;
  /// The message holds this.
  std::string_view text;
  void (*spoil)(BandArguments&);
};

constexpr std::string_view all = "gbtrf gbtrs gbsv";
constexpr std::string_view solves = "gbtrs gbsv";
constexpr std::string_view factors = "gbtrf gbsv";
constexpr Index huge = std::numeric_limits<Index>::max();

// The good call has n = 5, kl = 2, ku = 1, 2 right-hand sides and 3 packed members.
constexpr auto misuses = std::to_array<Misuse>({
    {"gbtrs", "trans", "be N, T or C", [](BandArguments& x) { x.problem.op = static_cast<Op>('X'); }},
    {"gbtrf", "m", "m = -1", [](BandArguments& x) { x.problem.m = -1; }},
    {all, "n", "n = -2, but must not be negative", [](BandArguments& x) { x.problem.n = -2; }},
    {all, "n", "at most 2147483647", [](BandArguments& x) { x.problem.n = Index{1} << 31; }},
    {solves, "a.rows", "a.rows = 4", [](BandArguments& x) { x.problem.m = 4; }},
    {all, "kl", "kl = -1", [](BandArguments& x) { x.problem.kl = -1; }},
    {all, "kl", "at most", [](BandArguments& x) { x.problem.kl = huge; }},
    {all, "ku", "ku = -1", [](BandArguments& x) { x.problem.ku = -1; }},
    {solves, "nrhs", "nrhs = -1", [](BandArguments& x) { x.problem.nrhs = -1; }},
    {all, "ab", "ab = null", [](BandArguments& x) { x.ab.base = nullptr; }},
    {all, "ab", "aligned", [](BandArguments& x) { x.ab.base += 2; }},
    {all, "ldab", "ldab = 5, but must be at least 2*kl + ku + 1 = 6", [](BandArguments& x) { x.ab.ld = 5; }},
    {all, "ldab", "address space", [](BandArguments& x) { x.ab.ld = huge; }},
    {factors, "stride_ab", "stride_ab = 0", [](BandArguments& x) { x.ab.stride = 0; }},
    {factors, "stride_ab", "stride_ab = -29", [](BandArguments& x) { x.ab.stride = -29; }},
    {all, "stride_ab", "address space", [](BandArguments& x) { x.ab.stride = -huge - 1; }},
    {all, "ipiv", "ipiv = null", [](BandArguments& x) { x.pivots.base = nullptr; }},
    {all, "pivots.size", "pivots.size = 4", [](BandArguments& x) { x.pivots_size = 4; }},
    {all, "pivots.count", "pivots.count = 2", [](BandArguments& x) { x.pivots.count = 2; }},
    {factors, "stride_ipiv", "stride_ipiv = 4", [](BandArguments& x) { x.pivots.stride = 4; }},
    {solves, "b", "b = null", [](BandArguments& x) { x.b.base = nullptr; }},
    {solves, "b", "differ from ab", [](BandArguments& x) { x.b.base = x.ab.base; }},
    {solves, "b.rows", "b.rows = 6", [](BandArguments& x) { x.b_rows = 6; }},
    {solves, "b.count", "b.count = 4", [](BandArguments& x) { x.b.count = 4; }},
    {solves, "ldb", "ldb = 4", [](BandArguments& x) { x.b.ld = 4; }},
    {solves, "stride_b", "stride_b = 5", [](BandArguments& x) { x.b.stride = 5; }},
    {factors, "info", "info = null", [](BandArguments& x) { x.info = {}; }},
    {all, "info.size", "info.size = 2", [](BandArguments& x) { x.info = x.info.first(2); }},
    {all, "count", "count = -1", [](BandArguments& x) { x.ab.count = x.pivots.count = x.b.count = -1; }},
});

class MisuseTest : public BandTest {
 protected:
  void expect_refusal(Routine routine, const Misuse& misuse, const Placement& placement = {}) {
    SCOPED_TRACE(fmt::format("{}: {}", to_string(routine), misuse.text));
    BandJob job = job_for({routine}, random_systems({routine}, square(5, 2, 1), 2, 3));
    job.placement = placement;
    DeviceJob on_device(queue(), precision(), job);
    on_device.upload();
    test::expect_refusal(queue(), routine, on_device, misuse);
  }
};

BASALT_SUITE(BandMisuse, MisuseTest, "");
BASALT_SUITE(BandHostMisuse, MisuseTest, "cpu");

TEST_P(BandMisuse, IsNamedAndWritesNothing) {
  for (const Routine routine : {Routine::Gbtrf, Routine::Gbtrs, Routine::Gbsv}) {
    for (const Misuse& misuse : misuses) {
      if (misuse.routines.contains(to_string(routine))) expect_refusal(routine, misuse);
      if (HasFailure()) return;
    }
  }
}

TEST_P(BandHostMisuse, PointerArraysAreRead) {
  const Placement placement{"pointers", Layout::Pointers};
  const auto null_member = [](BandArguments& x) { reinterpret_cast<void**>(x.ab.base)[2] = nullptr; };
  expect_refusal(Routine::Gbsv, {all, "ab", "null at member 2", null_member}, placement);
  const auto null_first = [](BandArguments& x) { reinterpret_cast<void**>(x.ab.base)[0] = nullptr; };
  expect_refusal(Routine::Gbtrs, {all, "ab", "null at member 0", null_first}, placement);
  const auto repeated_member = [](BandArguments& x) {
    auto* members = reinterpret_cast<void**>(x.b.base);
    members[1] = members[0];
  };
  expect_refusal(Routine::Gbtrs, {solves, "b", "members 0 and 1", repeated_member}, placement);
  const auto distant_repeat = [](BandArguments& x) {
    auto* members = reinterpret_cast<void**>(x.ab.base);
    members[2] = members[0];
  };
  expect_refusal(Routine::Gbtrf, {factors, "ab", "members 0 and 2", distant_repeat}, placement);
}

TEST_P(BandHostMisuse, AShuffledOutputIsRefusedOnlyForARepeat) {
  constexpr Index count = 1000;
  const std::vector<double> twos(count, 2);
  const std::vector<Pivot> first_rows(count, 1);
  std::vector<double> b(count, 6);
  std::vector<double*> shuffled(count);
  for (Index i = 0; i < count; ++i) shuffled[i] = &b[i * 377 % count];
  const auto solve = [&] {
    gbtrs<double>(queue(), Op::NoTrans, BandBatch<const double>::packed(twos.data(), 1, 0, 0, count),
                  VectorBatch<const Pivot>::packed(first_rows.data(), 1, count),
                  {pointers(shuffled.data(), count), 1, 1, 1});
  };
  solve();
  shuffled[900] = shuffled[17];
  const std::string message = error_from(solve).what();
  EXPECT_TRUE(message.contains("members 17 and 900")) << message;
  EXPECT_EQ(b, std::vector<double>(count, 3));
}

}  // namespace
}  // namespace basalt::test
