// Members that fail: they say so, and touch nothing else.
#include <limits>

#include "band/fixture.hpp"

namespace basalt::test {
namespace {

class FailureTest : public BandTest {
 protected:
  void check_also_interleaved(BandJob job, const MemberCheck& check_member) {
    check(job, check_member);
    job.placement = placements_with_increments.front();
    if (job.members.front().b.columns() == 1) check(job, check_member);
  }

  /// Member 1 of the three systems is singular, with its first zero pivot at `step`, from 1.
  void check_singular_between_regular(Call call, const std::vector<BandSystem>& systems, Index step,
                                      bool wants_info) {
    BandJob job = job_for(call, systems);
    job.count = 5;
    job.wants_info = wants_info;
    check_also_interleaved(job, [&](Index member, const BandSystem& result) {
      const Index wanted = member == 1 ? step : 0;
      require(!wants_info || result.info == wanted, "info = {}, not {}", result.info, wanted);
      if (call.routine != Routine::Gbtrs) require_factors(precision(), systems[member], result);
      if (call.routine == Routine::Gbtrf) return;
      if (member == 1) require_all_nan(result.b);
      if (member != 1) require_solution(precision(), call.op, systems[member], result.b);
    });
  }
};

BASALT_SUITE(BandFailures, FailureTest, "");

TEST_P(BandFailures, EqualEntriesBetweenRegularMembers) {
  for (const Call call : band_calls) {
    std::vector<BandSystem> systems = random_systems(call, square(3, 2, 2), 2, 3);
    systems[1].for_each_entry([&](Index i, Index j) { systems[1].a(i, j) = 0.5; });
    check_singular_between_regular(call, systems, 2, true);
    if (call.routine == Routine::Gbtrs) check_singular_between_regular(call, systems, 2, false);
  }
}

TEST_P(BandFailures, InfoNamesTheFirstOfTwoZeroColumns) {
  for (const Shape& shape : typical_shapes()) {
    for (const Call call : band_calls) {
      std::vector<BandSystem> systems = random_systems(call, shape, random().integer(1, 2), 3);
      const Index first = random().pick(std::array{Index{0}, random().integer(1, shape.n - 2), shape.n - 1});
      const Index second = random().integer(first, shape.n - 1);
      systems[1].for_each_entry([&](Index i, Index j) {
        if (j == first || j == second) systems[1].a(i, j) = 0;
      });
      check_singular_between_regular(call, systems, first + 1, call.op != Op::Trans);
    }
  }
}

TEST_P(BandFailures, SubnormalSingularMatrixWhateverTheCount) {
  BandSystem system(square(2, 1, 1));
  system.a(0, 0) = system.a(0, 1) =
      rounded(precision(), std::ldexp(1.1, Arithmetic(precision()).min_exponent - 8));
  system.b = Matrix(2, 1, 1);
  BandSystem expected = system;
  expected.pivots = {1, 2};
  expected.info = 2;
  for (const Index count : {1, 8, 9, is_emulated() ? 40 : 1000}) {
    for (const Routine routine : {Routine::Gbtrf, Routine::Gbsv}) {
      check({.routine = routine, .members = {system}, .count = count},
            [&](Index /*member*/, const BandSystem& result) { require_equal_factors(expected, result); });
    }
  }
}

TEST_P(BandFailures, PivotsStayInRangeAmongNansAndInfinities) {
  std::vector<Shape> shapes = typical_shapes();
  shapes.push_back(square(8, 7, 7));
  for (const Shape& shape : shapes) {
    std::vector<BandSystem> systems = random_systems({Routine::Gbsv}, shape, 1, 3);
    systems[0].for_each_entry([&](Index i, Index j) {
      systems[0].a(i, j) = not_a_number;
      if (random().integer(0, 2 * shape.n) == 0) systems[1].a(i, j) = not_a_number;
      if (random().integer(0, 5) == 0) systems[2].a(i, j) = std::numeric_limits<double>::infinity();
    });
    for (const Routine routine : {Routine::Gbtrf, Routine::Gbsv}) {
      check_also_interleaved(
          {.routine = routine, .members = systems, .placement = {"guarded", Layout::Strided, 64}},
          [&](Index member, const BandSystem& result) {
            require_pivots_in_range(result);
            if (member == 0 && routine == Routine::Gbsv) require_all_nan(result.b);
          });
    }
  }
}

TEST_P(BandFailures, BadPivotsAreReportedAndNotFollowed) {
  using Limits = std::numeric_limits<Pivot>;
  for (const Shape& shape : typical_shapes()) {
    const Index middle = shape.n / 2;
    const Index last = shape.n - 1;
    const std::vector<std::pair<Index, Index>> steps_and_pivots{{0, 0},
                                                                {0, shape.kl + 2},
                                                                {middle, middle},
                                                                {middle, Limits::max()},
                                                                {last, Limits::min()},
                                                                {last, shape.n + 1}};
    const Op transposing = shape.n % 2 == 0 ? Op::Trans : Op::ConjTrans;
    // Only one right-hand side can be interleaved.
    for (const auto& [op, nrhs] :
         {std::pair{Op::NoTrans, 1}, {Op::NoTrans, 2}, {transposing, 1}, {transposing, 2}}) {
      const BandSystem system = random_systems({Routine::Gbtrs, op}, shape, nrhs, 1).front();
      BandJob job = job_for({Routine::Gbtrs, op}, std::vector(steps_and_pivots.size() + 1, system));
      for (Index member = 1; const auto& [step, pivot] : steps_and_pivots) {
        job.members[member++].pivots[step] = static_cast<Pivot>(pivot);
      }
      job.members.back().a(0, 0) = 0;  // Bad pivots come before a zero on the diagonal.
      check_also_interleaved(job, [&](Index member, const BandSystem& result) {
        require(result.info == (member == 0 ? 0 : bad_pivots), "info = {}", result.info);
        if (member == 0) require_solution(precision(), op, system, result.b);
        if (member != 0) require_all_nan(result.b);
      });
    }
  }
}

}  // namespace
}  // namespace basalt::test
