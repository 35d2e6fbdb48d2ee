// A member's bits depend on nothing but its own entries. Every other test also checks that its place in the
// batch does not matter, and that nothing but outputs is written: see DeviceJob::download.
#include <algorithm>
#include <limits>

#include "dense/fixture.hpp"

namespace basalt::test::dense {
namespace {

BASALT_SUITE(DenseIsolation, DenseTest, "");

TEST_P(DenseIsolation, NeighboursDoNotMatter) {
  const Arithmetic arithmetic(precision());
  for (const Case& call : typical_cases()) {
    // Only small members share a pack or a warp.
    if (call.sizes.n > (is_slow() ? 16 : 40)) continue;
    Job among_regular = random_job(call, 1);
    among_regular.members.resize(6, among_regular.members[0]);
    among_regular.count = 6;
    Job among_odd = among_regular;
    among_odd.members[0].a.scale(arithmetic.min_exponent - 5);
    among_odd.members[2].a.scale(arithmetic.max_exponent - 6);
    std::ranges::fill(among_odd.members[3].a.entries(), 0);
    std::ranges::fill(among_odd.members[5].a.entries(), not_a_number);
    std::ranges::fill(among_odd.members[5].b.entries(), std::numeric_limits<double>::infinity());
    std::ranges::fill(among_odd.members[5].pivots, 0);
    check_same_bits(among_regular, among_odd, {1, 4});
  }
}

TEST_P(DenseIsolation, UnusedEntriesDoNotMatter) {
  const auto has_unused_entries = [](const Form& form) { return !form.is_lu() && !form.factors_qr(); };
  for (const Case& call : typical_cases(has_unused_entries)) {
    const Job with_nans = random_job(call, 1);
    Job with_numbers = with_nans;
    System& member = with_numbers.members[0];
    for (Matrix* matrix : {&member.a, &member.b})
      std::ranges::replace_if(matrix->entries(), [](Number x) { return std::isnan(x.real()); }, 1e30);
    for (Index j = 0; j < call.sizes.n && call.form.is(Routine::Potrf, Routine::Posv); ++j)
      member.a(j, j).imag(7);
    check_same_bits(with_nans, with_numbers, {0});
  }
}

TEST_P(DenseIsolation, EarlierCallsDoNotMatter) {
  for (const Case& call : typical_cases()) {
    if (call.sizes.n > (is_slow() ? 8 : 40)) continue;
    const Job job = random_job(call, 1);
    Job all_nan = job;
    for (Matrix* matrix : {&all_nan.members[0].a, &all_nan.members[0].b, &all_nan.members[0].tau})
      std::ranges::fill(matrix->entries(), not_a_number);
    all_nan.count = is_slow() ? 1 : 3;
    DeviceJob measured(queue(), precision(), job);
    DeviceJob spoiler(queue(), precision(), all_nan);
    for_each_variant(measured.arguments().problem(), call.form.describe(), [&](const Queue& queue) {
      const System first = measured.run(queue).front();
      spoiler.run(queue);
      require(identical(first, measured.run(queue).front()), "a repeated call gave other bits");
    });
  }
}

TEST_P(DenseIsolation, CallersInAParallelRegionGetSerialResults) {
  const Sizes sizes = is_slow() ? Sizes{7, 6} : Sizes{40, 36};
  std::vector<Job> jobs;
  for (const Routine routine : {Routine::Gesv, Routine::Inverse, Routine::Posv, Routine::Gels}) {
    jobs.push_back(random_job({{routine}, sizes}, 1));
    jobs.back().count = is_slow() ? 2 : 40;
  }
  constexpr int callers = 4;
  std::array<System, callers> results;
  std::array<std::string, callers> faults;
#pragma omp parallel for num_threads(callers)
  for (int caller = 0; caller < callers; ++caller) {
    try {
      const Queue own = make_queue(GetParam().backend);
      results.at(caller) = DeviceJob(own, precision(), jobs[caller]).run(own).front();
    } catch (const std::exception& fault) {
      faults.at(caller) = fault.what();
    }
  }
  for (int caller = 0; caller < callers; ++caller) {
    ASSERT_EQ(faults.at(caller), "");
    const System serial = DeviceJob(queue(), precision(), jobs[caller]).run(queue()).front();
    ASSERT_TRUE(identical(results.at(caller), serial)) << jobs[caller].form.describe();
  }
}

}  // namespace
}  // namespace basalt::test::dense
