#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "tile/doubles.hpp"

namespace basalt::test {
namespace {

using Task = tile::Profile::Task;

struct Awkward {
  static constexpr const char* name = "a \"b\"\\N</i>&amp;\n\x1b\xff";
  static void cpu(tile::Worker& /*worker*/, const tile::Update<double>& /*tile*/) {}
};

tile::Profile profile_of(const std::function<void()>& action) {
  runtime().start_profile();
  action();
  return runtime().finish_profile();
}

TEST(TileProfile, HasEachTaskAfterThoseThatItWaitedFor) {
  runtime();
  const Doubles a = with_sample(Doubles(32, 32, {8, 8}));
  const tile::Profile profile = profile_of([&] { tile::potrf(a.hermitian(Uplo::Lower)); });
  const auto count = [&](const char* name) { return std::ranges::count(profile.tasks, name, &Task::name); };
  EXPECT_EQ((std::array{count("potrf"), count("trsm"), count("herk"), count("gemm")}),
            (std::array<Index, 4>{4, 6, 6, 4}));
  EXPECT_EQ(profile.tasks[1].after, std::vector<Index>{0});
  EXPECT_EQ(std::ranges::find(profile.tasks, "gemm", &Task::name)->flops, 2 * 8 * 8 * 8);
  for (const Task& task : profile.tasks) {
    EXPECT_TRUE(0 <= task.start && task.start <= task.end && task.end <= profile.seconds);
    for (const Index earlier : task.after) EXPECT_LE(profile.tasks[earlier].end, task.start);
  }
  EXPECT_EQ(profile.workers.size(), runtime().workers().size());
  EXPECT_TRUE(is_refused("no profile", [] { std::ignore = runtime().finish_profile(); }));
}

TEST(TileProfile, TheTableAddsUp) {
  const tile::Profile profile{
      .seconds = 0.01,
      .workers = {{}, {.rank = 1, .kind = DeviceKind::Cuda, .bytes_in = 3'000'000}},
      .tasks = {{"gemm", 0, 0, 0.002, 4e7}, {"gemm", 1, 0.001, 0.004, 6e7, 2'000'000}},
      .links = {{"rank 0", "rank 1", 2'000'000}}};
  std::string table = tile::to_table(profile);
  table.erase(std::ranges::unique(table, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
              table.end());
  for (const char* line : {"2 tasks in 10.000 ms, 10.0 Gflop/s\n", "\ngemm 2 5.000 20.0 2.0\n",
                           "\nrank 1 GPU 0, stream 0 1 3.000 20.0 5.0 7.000\n", "\nrank 0 to rank 1 2.0\n"})
    EXPECT_TRUE(table.contains(line)) << table;
}

TEST(TileProfile, AModelSharesOutTheTimeOfTasksThatOverlap) {
  const tile::Profile::Worker stream{.kind = DeviceKind::Cuda};
  const tile::Profile profile{.workers = {stream, stream, {}},
                              .tasks = {{"a", 0, 0, 4}, {"b", 1, 2, 5}, {"c", 2, 0, 1}, {"c", 2, 1, 4}},
                              .links = {}};
  const auto model = nlohmann::json::parse(tile::to_model({&profile, 1}));
  EXPECT_EQ(model["machine"]["gpus"], 1);
  EXPECT_EQ(
      model["tasks"],
      R"([["a", "d", "cuda", [], 0, 3], ["b", "d", "cuda", [], 0, 2], ["c", "d", "cpu", [], 0, 2]])"_json);
}

TEST(TileProfile, ARuntimeTakesItsModelAndRefusesADamagedOne) {
  const std::string path = testing::TempDir() + fmt::format("basalt-model-{}.json", getpid());
  const auto solve = [] {
    EXPECT_LT(error_of_solving(Solver::Lu, with_sample(Doubles(20, 20, {8, 8}))), 1e-13);
  };
  const tile::Profile profile = profile_of(solve);
  const std::string model = tile::to_model({&profile, 1});
  stop_runtime();
  std::ofstream(path) << "\xef\xbb\xbf" << model;
  {
    const tile::Runtime modelled({.scheduler = "dmdas", .model = path});
    solve();
  }
  for (const auto& [text, fault] :
       {std::pair{model.substr(0, 200), "parse error"}, {R"({"format": 2})", "format is not 1"}}) {
    std::ofstream(path) << text;
    EXPECT_TRUE(std::string_view(error_from([&] { tile::Runtime({.model = path}); }).what()).contains(fault));
  }
  std::filesystem::remove(path);
}

TEST(TileProfile, NamesStayText) {
  const tile::Profile profile = profile_of([] { tile::submit<Awkward>(Doubles(1, 1)); });
  const auto event = nlohmann::json::parse(tile::to_timeline(profile))["traceEvents"].back();
  EXPECT_EQ(event["name"], "a \"b\"\\N</i>&amp;\n\x1b\uFFFD");
  EXPECT_EQ(event["ph"], "X");
  EXPECT_TRUE(tile::to_graph(profile).contains(R"(1 [label="a \"b\"\\N</i>&amp;amp;\\x0a\\x1b)"
                                               "\uFFFD\","));
  EXPECT_TRUE(tile::to_graph(profile).contains("0 -> 1;"));
  EXPECT_FALSE(tile::to_table(profile).contains('\x1b'));
}

}  // namespace
}  // namespace basalt::test
