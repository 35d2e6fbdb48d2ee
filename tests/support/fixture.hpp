// Runs a test on each back end and in each precision, under names such as Gbsv.Solves/cuda_d.
#pragma once

#include <basalt/basalt.hpp>

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "support/random.hpp"

namespace basalt::test {

struct Target {
  /// cpu, emulated32, emulated64, cuda or openmp.
  std::string_view backend;
  Precision precision;

  friend std::ostream& operator<<(std::ostream& out, const Target& target) {
    return out << target.backend << '_' << static_cast<char>(target.precision);
  }
};

/// Those whose back end's name begins with `prefix`.
std::vector<Target> targets(std::string_view prefix = "");

Queue make_queue(std::string_view backend);

std::string describe(const Problem& problem);

/// Skips where the back end is unavailable, or fails if BASALT_REQUIRE_CUDA or BASALT_REQUIRE_OPENMP asks for
/// it.
class BackendTest : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override;

  [[nodiscard]] const Queue& queue() const { return queue_; }
  /// If it forces a variant, `for_each_variant` runs no other.
  void use_queue(const Queue& queue) { queue_ = queue; }
  [[nodiscard]] static Precision precision() { return GetParam().precision; }
  [[nodiscard]] static bool is_emulated() { return GetParam().backend.starts_with("emulated"); }
  [[nodiscard]] static bool is_cuda() { return GetParam().backend == "cuda"; }
  /// On a real GPU, by CUDA, HIP or OpenMP.
  [[nodiscard]] bool is_on_gpu() const {
    return is_cuda() || GetParam().backend == "hip" ||
           (is_openmp() && queue_.device().architecture != "x86_64");
  }
  [[nodiscard]] static bool is_openmp() { return GetParam().backend == "openmp"; }
  /// Seeded by GoogleTest's --gtest_random_seed, which is 0 unless given.
  [[nodiscard]] Random& random() { return random_; }

  /// Calls `check` with the queue, and then with one that forces each other variant. An exception fails the
  /// test, with one line for each of the first few variants.
  void for_each_variant(const Problem& problem, std::string_view detail,
                        const std::function<void(const Queue&)>& check);
  /// For stress tests: goes on until that has called a `check` BASALT_STRESS_CALLS times.
  void repeat(const std::function<void()>& draw_and_check);

 private:
  [[nodiscard]] std::vector<Queue> queues_for(const Problem& problem) const;

  Queue queue_{nullptr};
  Random random_{precision(), static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed))};
  std::vector<std::string> failed_variants_;
  Index calls_checked_ = 0;
};

}  // namespace basalt::test

/// Declares a suite for the back ends whose names begin with a prefix, or for all of them.
#define BASALT_SUITE(Suite, Fixture, prefix) \
  class Suite : public Fixture {};           \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(targets(prefix)), testing::PrintToStringParamName())
