#include "blas/fixture.hpp"

#include <algorithm>

#include "core/routines.hpp"

namespace basalt::test {
namespace {

/// Longer batches repeat this many members, which is prime to every pack and warp size.
constexpr Index distinct_members = 3;

constexpr std::array rare_placements{
    Placement{.name = "offset", .guard = 64, .offset = 5},
    Placement{.name = "offset pointers", .layout = Layout::Pointers, .guard = 64, .offset = 7},
    Placement{.name = "pointers past their members",
              .layout = Layout::Pointers,
              .guard = 64,
              .ld_padding = 2,
              .offset = -4},
    Placement{.name = "misaligned pointers", .layout = Layout::Pointers, .guard = 64, .gap = 1},
    Placement{.name = "aligned padding", .guard = 64, .ld_padding = 4, .gap = 4},
    Placement{.name = "shared", .shares_inputs = true},
    Placement{.name = "shared pointers", .layout = Layout::Pointers, .shares_inputs = true}};

/// The multiplications or moves of one member.
Index work_of(const Options& options, const Sizes& sizes) {
  const Routine routine = options.routine;
  const auto [m, n, k] = sizes;
  if (routine == Routine::Gemm) return m * n * k;
  if (is_rank_k(routine)) return n * n * k;
  if (is_mirrored(routine) || is_triangular(routine)) return m * n * (options.side == Side::Left ? m : n);
  if (routine == Routine::Copy) return n;
  return routine == Routine::TransposeInPlace ? n * n : m * n;
}

}  // namespace

void BlasTest::check(const BlasJob& job) {
  std::vector<BlasOracle> oracles;
  oracles.reserve(job.members.size());
  for (const BlasMember& member : job.members) oracles.emplace_back(precision(), job.options, member);
  check(job, [&](Index member, const Matrix& output) { oracles[member].require_right(output); });
}

void BlasTest::check(const BlasJob& job, const OutputCheck& check_output) {
  DeviceBlasJob on_device(queue(), precision(), job);
  std::vector<Matrix> passed;
  for_each_variant(on_device.arguments().problem(), job.describe(), [&](const Queue& queue) {
    std::vector<Matrix> outputs = on_device.run(queue);
    for (Index member = 0; member < std::ssize(outputs); ++member) {
      if (!passed.empty() && identical(outputs[member], passed[member])) continue;
      try {
        check_output(member, outputs[member]);
      } catch (const Mismatch& mismatch) {
        throw Mismatch(fmt::format("member {}: {}", member, mismatch.what()));
      }
    }
    passed = std::move(outputs);
  });
}

void BlasTest::require_right(const BlasJob& job, const std::vector<Matrix>& outputs) {
  for (std::size_t member = 0; member < outputs.size(); ++member) {
    BlasOracle(precision(), job.options, job.members[member]).require_right(outputs[member]);
  }
}

Number BlasTest::random_scalar(const Options& options) {
  const Number scalar = random().number();
  return options.routine == Routine::Herk ? scalar.real() : scalar;
}

BlasJob BlasTest::plain_job(const Options& options, const Sizes& sizes, Index count) {
  BlasJob job{options, sizes, {}, count};
  const Number alpha = random_scalar(options);
  const Number beta = random_scalar(options);
  for (Index i = 0; i < std::clamp<Index>(count, 1, distinct_members); ++i) {
    BlasMember& member = job.members.emplace_back(random_member(random(), options, sizes));
    member.alpha = alpha;
    member.beta = beta;
  }
  return job;
}

BlasJob BlasTest::random_job(const Options& options, const Sizes& sizes) {
  const Index budget = is_emulated() ? 3000 : 60'000;
  const Index most = std::max<Index>(budget / (work_of(options, sizes) + 30), is_emulated() ? 1 : 2);
  BlasJob job = plain_job(options, sizes,
                          std::min(random().pick(std::array<Index, 8>{1, 2, 3, 5, 9, 17, 35, 67}), most));

  const auto draw_scalars = [&](Number BlasMember::* scalar, std::array<double, 2> special) {
    const auto draw = [&] {
      return random().integer(0, 1) == 0 ? random_scalar(options) : random().pick(special);
    };
    const bool is_per_member = random().integer(0, 3) == 0;
    const Number common = draw();
    for (BlasMember& member : job.members) member.*scalar = is_per_member ? draw() : common;
    return is_per_member;
  };
  job.alpha_per_member = draw_scalars(&BlasMember::alpha, {1, -1});
  job.beta_per_member = draw_scalars(&BlasMember::beta, {0, 1});

  // The fastest kernels want all operands alike, and often packed.
  const auto draw_placement = [&] {
    return random().integer(0, 2) == 0 ? random().pick(rare_placements) : random().pick(placements);
  };
  const Index mixture = random().integer(0, 3);
  job.placements.fill(mixture == 0 ? Placement{} : draw_placement());
  if (mixture == 3) std::ranges::generate(job.placements, draw_placement);
  if (mixture >= 2) std::ranges::generate(job.backwards, [&] { return random().integer(0, 1) == 0; });
  for (BlasMember& member : job.members) {
    if (job.placements[0].shares_inputs) member.a = job.members.front().a;
    if (job.placements[1].shares_inputs) member.b = job.members.front().b;
  }
  return job;
}

std::vector<Sizes> BlasTest::typical_sizes() {
  if (GetParam().backend == "emulated64") return {{2, 3, 4}, {13, 9, 11}};
  if (is_emulated()) return {{2, 3, 4}, {13, 9, 11}, {37, 34, 5}};
  return {{2, 2, 2}, {2, 3, 4}, {8, 8, 8}, {13, 9, 11}, {32, 32, 32}, {70, 67, 35}};
}

bool BlasTest::takes_turn(const Options& options, const Sizes& sizes) {
  constexpr Index most_work = 300'000;
  return !is_emulated() || (work_of(options, sizes) <= most_work && takes_share());
}

bool BlasTest::takes_share() {
  const int shares = GetParam().backend == "emulated64" ? 12 : 4;
  return turn_++ % shares == static_cast<int>(std::string_view("sdcz").find(static_cast<char>(precision())));
}

}  // namespace basalt::test
