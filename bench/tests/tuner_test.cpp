// The tuner's choices, on made-up times, and the results of queues that follow any file.
#include <basalt/tuning.hpp>

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "tuner/contest.hpp"

namespace basalt::bench {
namespace {

/// The time of a kernel for a count. A negative one also makes the result wrong.
using Times = std::function<double(std::string_view kernel, Index count)>;

class MadeUpRig final : public Rig {
 public:
  MadeUpRig() : Rig(Queue::cpu(1), {.pool_bytes = 1}) {}

  void replicate(const Replicas& /*replicas*/, Index /*first*/) override {}
  bool replicas_agree(const Replicas& /*replicas*/) override { return true; }
  double microseconds(const std::function<void()>& call) override {
    call();
    return std::abs(latest);
  }

  double latest = 0;
};

class MadeUpWorkload final : public Workload {
 public:
  MadeUpWorkload(MadeUpRig& rig, Index count, Times times)
      : Workload(rig, {Routine::Gbtrf, Precision::D, Op::NoTrans, 100, 100, 2, 2, 0, count}, 1),
        latest_(rig.latest),
        times_(std::move(times)) {}

 private:
  Peer peer(const Device& /*device*/) override { return {}; }
  void draw(Index /*source*/, Random& /*random*/) override {}
  void run(const Queue& queue) override {
    const Variant variant = chosen_variant(queue, problem());
    latest_ =
        times_(variant == built_in_variant(queue, problem()) ? "built-in" : variant.kernel, problem().count);
  }
  [[nodiscard]] double error(Index /*member*/, Index /*source*/) const override {
    return latest_ < 0 ? 1 : 0;
  }
  [[nodiscard]] double tolerance() const override { return 0; }

  double& latest_;
  Times times_;
};

/// Kernels that are not named take 100.
Verdict contest_of(std::map<std::string_view, double> middle, std::map<std::string_view, double> corner) {
  constexpr Index middle_count = 200;
  ProblemClass problems;
  problems.middle.batch = middle_count;
  problems.corners.emplace_back().batch = 2 * middle_count;
  MadeUpRig rig;
  const Times times = [&](std::string_view kernel, Index count) {
    return (count == middle_count ? middle : corner).emplace(kernel, 100).first->second;
  };
  return hold_contest(
      problems, [&](const Case& row) { return std::make_unique<MadeUpWorkload>(rig, row.batch, times); });
}

std::string_view winner_of(const Verdict& verdict) { return verdict.winner.value_or(Variant{"none"}).kernel; }

TEST(Contest, TheFastestWinsIfItIsClearlyFaster) {
  const Verdict verdict = contest_of({{"scalar", 80}, {"columns", 50}}, {});
  EXPECT_EQ(winner_of(verdict), "columns");
  EXPECT_EQ(verdict.speed_up, 2);
  EXPECT_TRUE(verdict.faults.empty());
  EXPECT_EQ(winner_of(contest_of({{"columns", 97}}, {})), "none");
}

TEST(Contest, OneThatIsSlowInACornerLoses) {
  EXPECT_EQ(winner_of(contest_of({{"scalar", 80}, {"columns", 50}}, {{"columns", 110}})), "scalar");
}

TEST(Contest, AWrongResultNeverWins) {
  for (const Verdict& verdict : {contest_of({{"scalar", 80}, {"columns", -50}}, {}),
                                 contest_of({{"scalar", 80}, {"columns", 50}}, {{"columns", -50}}),
                                 contest_of({{"scalar", 90}, {"built-in", -1}}, {{"built-in", 1000}})}) {
    EXPECT_EQ(winner_of(verdict), "scalar");
    EXPECT_EQ(verdict.faults.size(), 1U);
  }
}

/// Takes each file's rules from a folder of its own.
class TunedQueues : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(root_.data()), nullptr);
    use_new_folder();
  }
  void TearDown() override {
    setenv("BASALT_TUNING_DIR", "/dev/null", 1);
    std::filesystem::remove_all(root_);
  }

  std::unique_ptr<Rig> rig_following(DeviceKind kind, const TuningFile& file) {
    const std::filesystem::path path = tuning_status(make_rig(kind, 2)->queue()).path;
    std::ofstream(use_new_folder() / path.filename()) << file.text();
    std::unique_ptr<Rig> rig = make_rig(kind, 2);
    rig->shorten({.pool_bytes = 1});
    return rig;
  }

 private:
  std::filesystem::path use_new_folder() {
    const std::filesystem::path folder = root_ + "/" + std::to_string(++folders_);
    std::filesystem::create_directory(folder);
    setenv("BASALT_TUNING_DIR", folder.c_str(), 1);
    return folder;
  }

  std::string root_ = std::filesystem::temp_directory_path() / "basalt-test-XXXXXX";
  int folders_ = 0;
};

TEST_F(TunedQueues, EachClassCoversItsOwnCases) {
  const Device cpu = Queue::cpu(2).device();
  std::vector<ProblemClass> classes = problem_classes(cpu, tunable_names(), "d");
  EXPECT_EQ(std::erase_if(classes, std::mem_fn(&ProblemClass::is_tiled)), 4);
  std::mt19937 random(1);
  std::vector<bool> is_marked;
  TuningFile file(cpu);
  for (const ProblemClass& problems : classes) {
    is_marked.push_back(random() % 2 == 0);
    if (is_marked.back()) file.add_rule(problems.problems, Variant{"general"});
  }
  const std::unique_ptr<Rig> rig = rig_following(DeviceKind::Cpu, file);
  ASSERT_EQ(tuning_status(rig->queue()).reason, "");
  for (std::size_t number = 0; number < classes.size(); number += 7) {
    for (const Case& row :
         {classes[number].middle, classes[number].corners.front(), classes[number].corners.back()}) {
      const Problem problem = make_workload(*rig, row, classes[number].op)->problem();
      const bool can_run = std::ranges::contains(variants(rig->queue(), problem), Variant{"general"});
      EXPECT_EQ(chosen_variant(rig->queue(), problem),
                is_marked[number] && can_run ? Variant{"general"} : built_in_variant(rig->queue(), problem))
          << to_csv(row);
    }
  }
}

// Composed routines meet mixtures of kernels here that the general rules never make.
TEST_F(TunedQueues, AnyRulesGiveRightResults) {
  std::vector<Case> cases;
  for (const char* routine :
       {"gbsv", "gbtrf", "gbtrs", "gemm", "trsm", "herk", "getrf", "getrs", "gesv", "getri", "inverse",
        "potrf", "potrs", "posv", "geqrf", "unmqr", "ungqr", "gels"})
    cases.push_back({"test", routine, Precision::D, 41, 41, 41, 2, 3, 2, 5, {}});
  std::mt19937 random(1);
  for (const Device& device : devices()) {
    if (device.kind == DeviceKind::OpenMp || device.index > 0) continue;
    const std::unique_ptr<Rig> plain = make_rig(device.kind, 2);
    plain->shorten({.pool_bytes = 1});
    for (int round = 0; round < 12; ++round) {
      TuningFile file(plain->queue().device());
      for (const Case& row : cases) {
        std::vector<Variant> all =
            variants(plain->queue(), make_workload(*plain, row, Op::NoTrans)->problem());
        std::ranges::shuffle(all, random);
        for (const Variant& variant : all) file.add_rule(row.routine, variant);
      }
      const std::unique_ptr<Rig> rig = rig_following(device.kind, file);
      ASSERT_GT(tuning_status(rig->queue()).rules, std::ssize(cases));
      for (const Case& row : cases) {
        const std::unique_ptr<Workload> workload = make_workload(*rig, row, Op::NoTrans);
        workload->prepare();
        ASSERT_EQ(workload->measure(rig->queue(), 1).fault, "") << row.routine << '\n' << file.text();
      }
    }
  }
}

}  // namespace
}  // namespace basalt::bench
