#include "dense/fixture.hpp"

#include <algorithm>
#include <utility>

namespace basalt::test::dense {
namespace {

/// Longer batches repeat this many members, which is prime to every pack and warp size.
constexpr Index distinct_members = 3;

std::string describe(const Job& job) {
  return fmt::format("{}, {}", job.form.describe(), job.placement.name);
}

/// Without the entries of A that the call does not write.
System outputs_of(const Form& form, System result) {
  for (Index j = 0; j < result.a.columns(); ++j) {
    for (Index i = 0; i < result.a.rows(); ++i) {
      if (form.applies_q() || (form.is_cholesky() && !form.holds(i, j))) result.a(i, j) = 0;
    }
  }
  return result;
}

}  // namespace

void DenseTest::check(const Job& job, const MemberCheck& check_member) {
  DeviceJob on_device(queue(), precision(), job);
  std::vector<System> passed;
  for_each_variant(on_device.arguments().problem(), describe(job), [&](const Queue& queue) {
    std::vector<System> results = on_device.run(queue);
    for (Index member = 0; member < std::ssize(results); ++member) {
      if (!passed.empty() && identical(results[member], passed[member])) continue;
      try {
        if (check_member) {
          check_member(job.members[member], results[member]);
        } else {
          require_right(precision(), job.form, job.members[member], results[member]);
        }
      } catch (const Mismatch& mismatch) {
        throw Mismatch(fmt::format("member {}: {}", member, mismatch.what()));
      }
    }
    passed = std::move(results);
  });
}

void DenseTest::check_same_bits(const Job& first, const Job& second, const std::vector<Index>& members) {
  DeviceJob first_on_device(queue(), precision(), first);
  DeviceJob second_on_device(queue(), precision(), second);
  for_each_variant(first_on_device.arguments().problem(), describe(second), [&](const Queue& queue) {
    const std::vector<System> first_results = first_on_device.run(queue);
    const std::vector<System> second_results = second_on_device.run(queue);
    for (const Index member : members) {
      require(identical(outputs_of(first.form, first_results[member]),
                        outputs_of(first.form, second_results[member])),
              "member {} changed its bits", member);
    }
  });
}

System DenseTest::random_system(const Case& call) {
  return system_for(random(), call.form, random_matrix(random(), call.form, call.sizes), call.sizes.nrhs);
}

Job DenseTest::random_job(const Case& call, Index distinct) {
  Job job{.form = call.form, .count = distinct};
  for (Index member = 0; member < distinct; ++member) job.members.push_back(random_system(call));
  return job;
}

void DenseTest::check_random(const Case& call, Index count, const Placement& placement) {
  const bool is_large = call.sizes.m * call.sizes.n > 2000;
  const Index distinct = placement.shares_inputs ? 1 : std::min(count, is_large ? 2 : distinct_members);
  Job job = random_job(call, distinct);
  job.count = count;
  job.placement = placement;
  check(job);
}

bool DenseTest::takes(Index number, Index share) {
  const auto own = static_cast<Index>(std::string_view("sdcz").find(static_cast<char>(precision())));
  return (number + own + (GetParam().backend == "emulated64" ? 5 : 0)) % share == 0;
}

std::vector<Case> DenseTest::cases(const std::vector<Sizes>& all_sizes, Index share, FormFilter filter) {
  std::vector<Case> kept;
  for (Index number = 0; const Sizes& sizes : all_sizes) {
    for (const Form& form : forms) {
      if (takes(number++, share) && (filter == nullptr || filter(form))) kept.push_back({form, sizes});
    }
  }
  return kept;
}

std::vector<Case> DenseTest::typical_cases(FormFilter filter) const {
  std::vector<Case> kept = cases({{5, 3, 2}}, is_slow() ? 2 : 1, filter);
  const auto add = [&](const std::vector<Sizes>& sizes, Index share) {
    std::ranges::copy(cases(sizes, share, filter), std::back_inserter(kept));
  };
  if (is_slow()) {
    add({{13, 11, 1}}, 4);
    add({{37, 35, 2}}, 16);
  } else {
    add({{13, 11, 1}, {29, 23, 3}}, 2);
    add({{45, 37, 9}}, 4);
    add({{90, 70, 1}}, is_on_gpu() ? 4 : 8);
  }
  if (is_on_gpu()) add({{150, 137, 2}}, 4);
  return kept;
}

}  // namespace basalt::test::dense
