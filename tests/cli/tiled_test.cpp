#include <fmt/core.h>

#include <random>

#include "scratch.hpp"

namespace basalt::cli {
namespace {

using Tiled = Scratch;

void write_random(const std::string& path, int m, int n, bool is_definite) {
  std::mt19937 random(m + n);
  std::string text = fmt::format("array complex {}\n{} {}\n", is_definite ? "hermitian" : "general", m, n);
  const auto any = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
  for (int j = 0; j < n; ++j) {
    for (int i = is_definite ? j : 0; i < m; ++i)
      text += is_definite && i == j ? fmt::format("{} 0\n", 2 * n) : fmt::format("{} {}\n", any(), any());
  }
  write_matrix(path, text);
}

TEST_F(Tiled, AgreesWithTheBatchedSolvers) {
  for (const auto& [m, n, method] :
       {std::tuple{30, 30, "posv"}, {30, 30, "gesv"}, {40, 13, "gels"}, {13, 40, "gels"}}) {
    write_random("a.mtx", m, n, std::string_view(method) == "posv");
    const Facts batched = report_of("basalt solve a.mtx -o x.mtx");
    const Facts tiled = report_of("basalt solve a.mtx -o y.mtx --tiled --tile 7");
    EXPECT_EQ(tiled.words.at("method"), method);
    EXPECT_EQ(tiled.words.at("variant"), "tiles");
    if (m == n) {
      EXPECT_NEAR(tiled.numbers.at("logabsdet"), batched.numbers.at("logabsdet"), 1e-11);
    }
    const std::vector<Number> x = read_values("x.mtx");
    const std::vector<Number> y = read_values("y.mtx");
    for (int i = 0; i < n; ++i) EXPECT_LT(std::abs(x.at(i) - y.at(i)), 1e-12);
  }
}

TEST_F(Tiled, WritesProfilesButNotOverItsInputs) {
  write_random("a.mtx", 9, 9, true);
  report_of("basalt solve a.mtx --tiled --tile 3 --timeline t.json --graph g.dot --profile 2>table.txt");
  for (const auto& [path, words] : {std::pair{"t.json", R"("name":"potrf")"},
                                    {"g.dot", R"(0 [label="potrf")"},
                                    {"table.txt", "\npotrf "}})
    EXPECT_TRUE(read_file(path).contains(words)) << path;
  expect_failure("basalt solve a.mtx --tiled --graph ./a.mtx", "would overwrite the matrix");
  expect_failure("basalt solve a.mtx --tiled -o f --graph ./f", "two outputs would share");
}

TEST_F(Tiled, TheTunerWritesARuleThatQueuesFollow) {
  const Outcome tuned = shell("basalt tune --routines tile.potrf --precisions s --threads 1 --budget 1e-9");
  EXPECT_EQ(tuned.status, 0) << tuned.err;
  const Facts devices = report_of("OMP_NUM_THREADS=1 basalt devices");
  EXPECT_EQ(devices.words.at("tuning_state"), "in use");
  EXPECT_TRUE(read_file(devices.words.at("tuning_file")).contains("tile.potrf precision=s m=1024..2047"));
}

TEST_F(Tiled, FailuresAndMisuseAreNamed) {
  write_matrix("a.mtx", "coordinate real general\n3 3 2\n1 1 1\n3 3 1\n");
  expect_failure("basalt solve a.mtx --tiled --tile 1", "pivot 2 is zero");
  expect_failure("basalt solve a.mtx --tiled --batch 2", "excludes", 2);
  expect_failure("basalt solve a.mtx --tile 2", "--tiled", 2);
}

}  // namespace
}  // namespace basalt::cli
