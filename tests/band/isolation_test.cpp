// A member's bits depend on nothing but its own entries. Every other test also checks that its place in the
// batch does not matter, and that nothing but outputs is written: see DeviceJob::download.
#include <limits>

#include "band/fixture.hpp"

namespace basalt::test {
namespace {

BASALT_SUITE(BandIsolation, BandTest, "");

TEST_P(BandIsolation, NeighboursDoNotMatter) {
  const Arithmetic arithmetic(precision());
  for (const Shape& shape : typical_shapes()) {
    for (const Call call : {Call{Routine::Gbsv}, random().pick(band_calls)}) {
      const BandJob among_regular = job_for(call, random_systems(call, shape, 1, 7));
      BandJob among_odd = among_regular;
      among_odd.members[0].ab.scale(arithmetic.min_exponent - 5);
      among_odd.members[2].ab.scale(arithmetic.max_exponent - 6);
      std::ranges::fill(among_odd.members[3].ab.entries(), 0);
      std::ranges::fill(among_odd.members[5].ab.entries(), not_a_number);
      std::ranges::fill(among_odd.members[6].b.entries(), std::numeric_limits<double>::infinity());
      std::ranges::fill(among_odd.members[6].pivots, 0);
      check_same_bits(among_regular, among_odd, {1, 4});
    }
  }
}

TEST_P(BandIsolation, CornersAndFillInRowsDoNotMatter) {
  for (const Shape& shape : typical_shapes()) {
    for (const Call call : band_calls) {
      const BandJob with_nans = job_for(call, random_systems(call, shape, 1, 2));
      BandJob with_numbers = with_nans;
      for (double junk = 0; BandSystem& member : with_numbers.members) {
        std::ranges::replace_if(member.ab.entries(), [](Number x) { return std::isnan(x.real()); }, junk);
        junk = 1e30;
      }
      check_same_bits(with_nans, with_numbers, {0, 1});
    }
  }
}

TEST_P(BandIsolation, EarlierCallsDoNotMatter) {
  for (const Shape& shape : typical_shapes()) {
    const Call call = shape.kl % 2 == 0 ? Call{Routine::Gbsv} : random().pick(band_calls);
    const BandJob job = job_for(call, random_systems(call, shape, 2, 1));
    BandJob all_nan = job;
    std::ranges::fill(all_nan.members[0].ab.entries(), not_a_number);
    std::ranges::fill(all_nan.members[0].b.entries(), not_a_number);
    all_nan.count = is_emulated() ? 1 : 17;
    DeviceJob measured(queue(), precision(), job);
    DeviceJob spoiler(queue(), precision(), all_nan);
    for_each_variant(job.problem(precision()), "after NaNs", [&](const Queue& queue) {
      const BandSystem first = measured.run(queue).front();
      spoiler.run(queue);
      require(identical(first, measured.run(queue).front()), "a repeated call gave other bits");
    });
  }
}

TEST_P(BandIsolation, CallersInAParallelRegionGetSerialResults) {
  constexpr int callers = 4;
  for (const Shape& shape : typical_shapes()) {
    std::vector<BandJob> jobs;
    for (int caller = 0; caller < callers; ++caller) {
      jobs.push_back(job_for({Routine::Gbsv}, random_systems({Routine::Gbsv}, shape, 1, 1)));
      jobs.back().count = is_emulated() ? 2 : 40;
    }
    std::vector<BandSystem> results(callers, BandSystem(shape));
    std::array<std::string, callers> faults;
#pragma omp parallel for num_threads(callers)
    for (int caller = 0; caller < callers; ++caller) {
      try {
        const Queue own = make_queue(GetParam().backend);
        results[caller] = DeviceJob(own, precision(), jobs[caller]).run(own).front();
      } catch (const std::exception& fault) {
        faults.at(caller) = fault.what();
      }
    }
    for (int caller = 0; caller < callers; ++caller) {
      ASSERT_EQ(faults.at(caller), "");
      const BandSystem serial = DeviceJob(queue(), precision(), jobs[caller]).run(queue()).front();
      ASSERT_TRUE(identical(results[caller], serial)) << "kl = " << shape.kl;
    }
  }
}

}  // namespace
}  // namespace basalt::test
