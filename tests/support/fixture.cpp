#include "support/fixture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/routines.hpp"
#include "emulator/queue.hpp"

namespace basalt::test {
namespace {

constexpr std::size_t most_failures_shown = 4;
constexpr Index most_switches = 20'000;

}  // namespace

Queue make_queue(std::string_view backend) {
  const auto seed = static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed));
  if (backend == "cuda") return Queue::cuda();
  if (backend == "hip") return Queue::hip();
  if (backend == "openmp") return Queue::openmp();
  if (backend == "emulated32") return emulator::make_queue<32>(seed);
#ifdef BASALT_EMULATES_64
  if (backend == "emulated64") return emulator::make_queue<64>(seed);
#endif
  if (backend != "cpu") throw Error(Error::Kind::Unavailable, "this build lacks the back end");
  return Queue::cpu();
}

std::string describe(const Problem& problem) {
  if (is_blas(problem.routine)) {
    return fmt::format("{}{} {}{} m={} n={} k={} count={}", static_cast<char>(problem.precision),
                       to_string(problem.routine), static_cast<char>(problem.op),
                       static_cast<char>(problem.op_b), problem.m, problem.n, problem.k, problem.count);
  }
  return fmt::format("{}{} {} m={} n={} kl={} ku={} nrhs={} count={}", static_cast<char>(problem.precision),
                     to_string(problem.routine), static_cast<char>(problem.op), problem.m, problem.n,
                     problem.kl, problem.ku, problem.nrhs, problem.count);
}

std::vector<Target> targets(std::string_view prefix) {
  std::vector<Target> found;
  for (const std::string_view backend : {"cpu", "emulated32", "emulated64", "cuda", "hip", "openmp"}) {
    for (const Precision precision : {Precision::S, Precision::D, Precision::C, Precision::Z}) {
      if (backend.starts_with(prefix)) found.push_back({backend, precision});
    }
  }
  return found;
}

void BackendTest::SetUp() {
  try {
    queue_ = make_queue(GetParam().backend);
  } catch (const Error& error) {
    const bool is_required = (is_cuda() && std::getenv("BASALT_REQUIRE_CUDA") != nullptr) ||
                             (is_openmp() && std::getenv("BASALT_REQUIRE_OPENMP") != nullptr);
    if (is_required || error.kind() != Error::Kind::Unavailable) throw;
    GTEST_SKIP() << error.what();
  }
}

std::vector<Queue> BackendTest::queues_for(const Problem& problem) const {
  std::vector<Queue> queues{queue_};
  if (queue_.forced() != nullptr) return queues;
  const Variant chosen = chosen_variant(queue_, problem);
  for (const Variant& variant : variants(queue_, problem)) {
    // Each barrier costs the emulator, and an OpenMP device on the host, a switch to every thread, so there
    // large blocks take only small problems.
    const Index switches = variant.threads * problem.n * (problem.nrhs + 1) * problem.count;
    const bool is_too_slow = (is_emulated() || (is_openmp() && !is_on_gpu())) && !is_blas(problem.routine) &&
                             variant.threads > 64 && switches > most_switches;
    if (variant != chosen && !is_too_slow) queues.push_back(queue_.forcing(variant));
  }
  return queues;
}

void BackendTest::repeat(const std::function<void()>& draw_and_check) {
  const char* const asked = std::getenv("BASALT_STRESS_CALLS");
  const bool is_slow = is_emulated() || (is_openmp() && !is_on_gpu());
  const Index calls = asked != nullptr ? std::stoll(asked) : is_slow ? 10 : 300;
  while (calls_checked_ < calls && !HasFailure()) draw_and_check();
}

void BackendTest::for_each_variant(const Problem& problem, std::string_view detail,
                                   const std::function<void(const Queue&)>& check) {
  for (const Queue& queue : queues_for(problem)) {
    const std::string variant = to_string(chosen_variant(queue, problem));
    if (failed_variants_.size() == most_failures_shown) return;
    if (std::ranges::contains(failed_variants_, variant)) continue;
    ++calls_checked_;
    try {
      check(queue);
    } catch (const std::exception& fault) {
      failed_variants_.push_back(variant);
      ADD_FAILURE() << fmt::format("[{}] {}, {}: {}", variant, describe(problem), detail, fault.what());
    }
  }
}

}  // namespace basalt::test
