#include <basalt/queue.hpp>

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "commands.hpp"
#include "replicas.hpp"
#include "scratch.hpp"

namespace basalt::cli {
namespace {

using Solve = Scratch;
using Values = std::vector<Number>;

/// [[0, 2, 0], [4, 0, 1], [0, 2, 8]], whose determinant is -64. Every step of solving with it is exact.
constexpr std::string_view needs_pivoting =
    "coordinate real general\n3 3 5\n1 2 2\n2 1 4\n2 3 1\n3 2 2\n3 3 8\n";

void expect_solution(const Values& expected) {
  const Values x = read_values("x.mtx");
  ASSERT_EQ(x.size(), expected.size());
  for (std::size_t i = 0; i < x.size(); ++i) EXPECT_LE(std::abs(x[i] - expected[i]), 1e-14) << i;
}

TEST_F(Solve, ReportsAndWritesTheSolutionOnEveryDevice) {
  write_matrix("a.mtx", needs_pivoting);
  write_matrix("b.mtx", "array real general\n3 2\n4\n7\n28\n0\n-4\n0\n");
  for (const Device& device : devices()) {
    if (device.index != 0) continue;
    const std::string name = to_string(device.kind);
    for (const int count : {1, 37}) {
      const auto [numbers, words] =
          report_of(fmt::format("basalt solve a.mtx b.mtx -o x.mtx --device {} --batch {}", name, count));
      EXPECT_EQ(read_values("x.mtx"), (Values{1, 2, 3, -1, 0, 0}));
      for (const auto& [fact, value] : std::map<std::string, int>{
               {"m", 3}, {"n", 3}, {"kl", 1}, {"ku", 1}, {"nrhs", 2}, {"count", count}, {"residual", 0}}) {
        EXPECT_EQ(numbers.at(fact), value) << fact;
      }
      EXPECT_DOUBLE_EQ(numbers.at("logabsdet"), std::log(64.0));
      EXPECT_GE(numbers.at("seconds"), 0);
      EXPECT_EQ(words.at("method"), "gbsv");
      EXPECT_EQ(words.at("device"), name);
      EXPECT_NE(words.at("variant"), "");
    }
  }
}

TEST_F(Solve, WithoutBSolvesForOnes) {
  write_matrix("a.mtx", needs_pivoting);
  EXPECT_EQ(report_of("basalt solve a.mtx -o x.mtx").words.at("device"), "cpu");
  EXPECT_EQ(read_file("x.mtx"), "%%MatrixMarket matrix array real general\n3 1\n1\n1\n1\n");
}

TEST_F(Solve, PicksTheMethodFromTheMatrix) {
  struct Example {
    std::string_view matrix;
    std::string_view method;
    double determinant;
  };
  for (const Example& example : {Example{"array real general\n2 2\n4\n1\n0\n3\n", "gbsv", 12},
                                 Example{"array real general\n2 2\n4\n1\n2\n3\n", "gesv", 10},
                                 Example{"array real general\n2 2\n4\n1\n1\n3\n", "posv", 11},
                                 Example{"array real symmetric\n2 2\n1\n3\n1\n", "gesv", 8},
                                 Example{"array real symmetric\n2 2\n0\n3\n1\n", "gesv", 9},
                                 Example{"array complex hermitian\n2 2\n4 0\n1 1\n3 0\n", "posv", 10},
                                 Example{"array complex symmetric\n2 2\n4 0\n0 1\n3 0\n", "gesv", 13}}) {
    SCOPED_TRACE(example.matrix);
    write_matrix("a.mtx", example.matrix);
    const Facts facts = report_of("basalt solve a.mtx -o x.mtx --batch 19");
    EXPECT_EQ(facts.words.at("method"), example.method);
    EXPECT_NEAR(facts.numbers.at("logabsdet"), std::log(example.determinant), 1e-14);
    expect_solution({1, 1});
  }
}

TEST_F(Solve, FitsTallSystemsAndMinimisesWideOnesOnEveryDevice) {
  write_matrix("tall.mtx", "array real general\n3 2\n1\n1\n1\n0\n1\n2\n");
  write_matrix("points.mtx", "array real general\n3 2\n6\n0\n0\n1\n2\n3\n");
  write_matrix("wide.mtx", "array complex general\n1 2\n1 0\n0 2\n");
  write_matrix("sums.mtx", "array real general\n1 2\n5\n10\n");
  for (const Device& device : devices()) {
    if (device.index != 0) continue;
    const std::string options = " -o x.mtx --batch 3 --device " + to_string(device.kind);
    const Facts facts = report_of("basalt solve tall.mtx points.mtx" + options);
    expect_solution({5, -3, 1, 1});
    EXPECT_EQ(facts.words.at("method"), "gels");
    EXPECT_EQ(facts.numbers.count("logabsdet"), 0);
    EXPECT_NEAR(facts.numbers.at("residual"), std::sqrt(6.0) / (std::sqrt(8.0) * 6 + std::sqrt(50.0)), 1e-15);
    report_of("basalt solve wide.mtx sums.mtx" + options);
    expect_solution({1, {0, -2}, 2, {0, -4}});
  }
}

TEST_F(Solve, MixesRealAndComplex) {
  write_matrix("real.mtx", "array real general\n1 1\n4\n");
  write_matrix("complex.mtx", "array complex general\n1 1\n2 2\n");
  report_of("basalt solve real.mtx complex.mtx -o x.mtx");
  EXPECT_EQ(read_values("x.mtx"), Values{Number(0.5, 0.5)});
  EXPECT_DOUBLE_EQ(report_of("basalt solve complex.mtx real.mtx -o x.mtx").numbers.at("logabsdet"),
                   std::log(8.0) / 2);
  EXPECT_EQ(read_values("x.mtx"), Values{Number(1, -1)});
}

TEST_F(Solve, TakesEmptySystems) {
  write_matrix("empty.mtx", "array real general\n0 0\n");
  EXPECT_EQ(report_of("basalt solve empty.mtx --batch 3").numbers.at("logabsdet"), 0);
  write_matrix("a.mtx", needs_pivoting);
  write_matrix("b.mtx", "array real general\n3 0\n");
  EXPECT_DOUBLE_EQ(report_of("basalt solve a.mtx b.mtx").numbers.at("logabsdet"), std::log(64.0));
  write_matrix("no_rows.mtx", "array real general\n0 2\n");
  report_of("basalt solve no_rows.mtx -o x.mtx");
  expect_solution({0, 0});
  EXPECT_EQ(report_of("basalt solve b.mtx").numbers.at("residual"), 0);
}

TEST_F(Solve, IsRightNearOverflowAndUnderflow) {
  // Unscaled, 2^1022 overflows A times ones, and 2^-1074 rounds the second pivot from 2.5 to 2 units.
  for (const int exponent : {1022, 600, -600, -1074}) {
    const double s = std::ldexp(1.0, exponent);
    write_matrix("a.mtx", fmt::format("array real general\n2 2\n{}\n{}\n{}\n{}\n", 2 * s, -s, 3 * s, s));
    const Facts facts = report_of("basalt solve a.mtx -o x.mtx");
    EXPECT_DOUBLE_EQ(facts.numbers.at("logabsdet"), std::log(5.0) + 2 * exponent * std::numbers::ln2);
    EXPECT_LE(facts.numbers.at("residual"), 1e-15);
    for (const Number x : read_values("x.mtx")) EXPECT_DOUBLE_EQ(x.real(), 1);
    EXPECT_DOUBLE_EQ(report_of("basalt inspect a.mtx").numbers.at("frobenius"), std::sqrt(15.0) * s);
  }
}

TEST(Residual, FollowsItsDefinitionAtAnyScale) {
  for (const double s : {1.0, 0x1p+1000, 0x1p-1060}) {
    const SparseMatrix a{2, 2, {{0, 0, 3 * s}, {1, 1, Number(0, 4 * s)}}};
    // AX - B = s (0, -12i), and the norms of A, X and B are 5s, 4 and 28s.
    EXPECT_DOUBLE_EQ(relative_residual(a, {2, 1, {0, 4}}, {2, 1, {0, Number(0, 28 * s)}}),
                     12.0 / (5 * 4 + 28));
  }
}

TEST(Replicas, FillsEveryCopy) {
  Replicas<int> replicas(Queue::cpu(), {1, 2, 3}, 11);
  replicas.fill();
  for (int i = 0; i < 33; ++i) EXPECT_EQ(replicas.data()[i], i % 3 + 1);
}

TEST_F(Solve, FailureNamesTheCauseAndKeepsTheOutput) {
  write_file("x.mtx", "old");
  const auto expect_refused = [](std::string_view a, const std::string& arguments, std::string_view cause) {
    write_matrix("a.mtx", a);
    expect_failure("basalt solve -o x.mtx --json a.mtx " + arguments, cause);
    EXPECT_EQ(read_file("x.mtx"), "old");
  };
  write_matrix("b.mtx", "array real general\n1 1\n1e200\n");
  expect_refused("array real general\n2 2\n1\n2\n2\n4\n", "--batch 9",
                 "a.mtx: the matrix is singular: pivot 2 is zero");
  expect_refused("array real general\n1 1\n1e-200\n", "b.mtx", "a.mtx: the solution overflows");
  // Cholesky would round the second pivot to a positive number.
  expect_refused("array real symmetric\n2 2\n2\n2\n2\n", "", "singular: pivot 2 is zero");
  expect_refused("coordinate real general\n3 3 2\n1 1 1\n3 3 1\n", "", "singular: pivot 2 is zero");
  expect_refused("array real general\n3 2\n0.1\n0.2\n0.3\n3e9\n6e9\n9e9\n", "",
                 "a.mtx: the matrix is rank deficient: column 2 is zero or depends on those before it");
  expect_refused("array real general\n2 3\n0\n1\n0\n2\n0\n3\n", "", "rank deficient: row 1 is zero");
  expect_refused("coordinate real general\n9000000 9000000 2\n9000000 1 1\n1 9000000 1\n", "",
                 "solving a dense system with m = 9000000, n = 9000000");
  expect_refused("coordinate real general\n9000000 900000 1\n1 1 1\n", "", "GiB of memory");
  expect_refused("array real general\n1 1\n", "", "a.mtx:2: the file ends");
  expect_refused(needs_pivoting, "b.mtx", "a.mtx is 3 x 3 and b.mtx is 1 x 1");
  expect_refused(needs_pivoting, "--batch 9223372036854775807", "GiB of memory");
  expect_refused("coordinate real general\n9000000 9000000 1\n9000000 1 1\n", "",
                 "kl = 8999999, ku = 0 and nrhs = 1 needs");
  // The third diagonal entry leaves no room to scale.
  expect_refused("coordinate real general\n3 3 4\n1 1 1e308\n1 2 1e308\n2 2 1\n3 3 1e-308\n", "",
                 "the sum of a row overflows");
  write_matrix("b.mtx", "array real general\n3 1\n1\n1\n0\n");
  expect_refused("coordinate real general\n3 3 5\n1 1 1e308\n2 1 -1e308\n1 2 1e308\n2 2 1e308\n3 3 1e-308\n",
                 "b.mtx", "the LU factors overflow");
}

TEST_F(Solve, WarnsOfALargeResidual) {
  write_matrix("a.mtx", "array real general\n1 1\n1e200\n");
  write_matrix("b.mtx", "array real general\n1 1\n1e-200\n");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "warning: a.mtx: the residual is 1.0e+00",
                      shell("basalt solve a.mtx b.mtx").err);
}

TEST_F(Solve, WarnsOfAMatrixThatIsSingularButForRounding) {
  write_matrix("b.mtx", "array real general\n2 1\n1\n0\n");
  write_matrix("a.mtx", "array real general\n2 2\n1\n1\n1\n1.0000000000000002\n");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "singular to working precision",
                      shell("basalt solve a.mtx b.mtx").err);
  write_matrix("a.mtx", "array real general\n2 2\n1e-30\n1e-30\n1\n2\n");
  EXPECT_EQ(shell("basalt solve a.mtx b.mtx").err, "");
}

TEST_F(Solve, TakesABandFarTooLargeToHoldDense) {
  constexpr int n = 100000;
  std::string text = fmt::format("coordinate integer symmetric\n{0} {0} {1}\n", n, 2 * n - 1);
  for (int i = n; i > 1; --i) text += fmt::format("{0} {0} 5\n{0} {1} -2\n", i, i - 1);
  // With 4 in the corner every pivot is 4.
  write_matrix("a.mtx", text + "1 1 4\n");
  const Facts facts = report_of("basalt solve a.mtx");
  EXPECT_NEAR(facts.numbers.at("logabsdet") / n, std::log(4.0), 1e-13);
  EXPECT_LE(facts.numbers.at("residual"), 1e-15);
}

}  // namespace
}  // namespace basalt::cli
