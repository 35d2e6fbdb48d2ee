#include "band/fixture.hpp"

#include <algorithm>
#include <utility>

namespace basalt::test {
namespace {

/// Longer batches repeat this many members, which is prime to every pack and warp size.
constexpr Index distinct_members = 3;

}  // namespace

void BandTest::check(const BandJob& job, const MemberCheck& check_member) {
  DeviceJob on_device(queue(), precision(), job);
  std::vector<BandSystem> passed;
  for_each_variant(job.problem(precision()), job.placement.name, [&](const Queue& queue) {
    std::vector<BandSystem> results = on_device.run(queue);
    for (Index member = 0; member < std::ssize(results); ++member) {
      if (!passed.empty() && identical(results[member], passed[member])) continue;
      try {
        check_member(member, results[member]);
      } catch (const Mismatch& mismatch) {
        throw Mismatch(fmt::format("member {}: {}", member, mismatch.what()));
      }
    }
    passed = std::move(results);
  });
}

void BandTest::check_same_bits(const BandJob& first, const BandJob& second,
                               const std::vector<Index>& members) {
  DeviceJob first_on_device(queue(), precision(), first);
  DeviceJob second_on_device(queue(), precision(), second);
  for_each_variant(first.problem(precision()), second.placement.name, [&](const Queue& queue) {
    const std::vector<BandSystem> first_results = first_on_device.run(queue);
    const std::vector<BandSystem> second_results = second_on_device.run(queue);
    for (const Index member : members) {
      require(identical(first_results[member], second_results[member]), "member {} changed its bits", member);
    }
  });
}

BandJob BandTest::job_for(Call call, std::vector<BandSystem> systems) {
  if (call.routine == Routine::Gbtrs) {
    for (BandSystem& system : systems) system = lapack_gbtrf(precision(), system);
  }
  return {.routine = call.routine, .op = call.op, .members = std::move(systems)};
}

void BandTest::check_regular(Call call, const std::vector<BandSystem>& systems, Index count,
                             const Placement& placement) {
  BandJob job = job_for(call, systems);
  job.count = count;
  job.placement = placement;
  const std::vector<BandSystem> lapack_factors =
      call.routine == Routine::Gbtrs ? job.members : job_for({Routine::Gbtrs}, systems).members;
  check(job, [&](Index member, const BandSystem& result) {
    const BandSystem& system = systems[member];
    if (call.routine != Routine::Gbtrs) {
      require_factors(precision(), system, result);
      require_lapack_pivots(precision(), system, result, lapack_factors[member]);
    }
    require(result.info == 0, "info = {} for a regular matrix", result.info);
    if (call.routine != Routine::Gbtrf) require_solution(precision(), call.op, system, result.b);
  });
}

void BandTest::check_random(Call call, const Case& sizes) {
  const Index distinct = std::min(sizes.count, distinct_members);
  check_regular(call, random_systems(call, sizes.shape, sizes.nrhs, distinct), sizes.count, sizes.placement);
}

std::vector<BandSystem> BandTest::random_systems(Call call, const Shape& shape, Index nrhs, Index count) {
  std::vector<BandSystem> systems;
  for (Index member = 0; member < count; ++member) {
    systems.push_back(random_band(random(), shape));
    if (call.routine == Routine::Gbtrf) continue;
    systems.back() = with_right_hand_sides(random(), systems.back(), nrhs, call.op);
  }
  return systems;
}

std::vector<Case> BandTest::affordable(const std::vector<Case>& cases) {
  if (!is_emulated()) return cases;
  // The emulator's time goes on barriers, of which a member has a few for each column and right-hand side.
  constexpr Index most_steps = 300;
  const std::size_t shares = GetParam().backend == "emulated32" ? 4 : 12;
  std::vector<Case> kept;
  for (std::size_t i = std::string_view("sdcz").find(static_cast<char>(precision())); i < cases.size();
       i += shares) {
    Case& sizes = kept.emplace_back(cases[i]);
    const Index n = std::max<Index>(sizes.shape.n, 1);
    sizes.nrhs = std::min(sizes.nrhs, std::max<Index>(most_steps / n, 1));
    sizes.count = std::min(sizes.count, std::max<Index>(most_steps / (n * (sizes.nrhs + 1)), 1));
  }
  return kept;
}

std::vector<Shape> BandTest::typical_shapes() {
  if (GetParam().backend == "emulated64") return {square(7, 1, 1), square(11, 4, 3)};
  if (is_emulated()) return {square(7, 1, 1), square(11, 4, 3), square(21, 10, 7)};
  return {square(7, 1, 1),   square(19, 2, 3),   square(21, 4, 4),
          square(37, 10, 7), square(70, 32, 32), square(90, 40, 65)};
}

}  // namespace basalt::test
