#include <fmt/core.h>

#include <iterator>
#include <limits>

#include "matrix_market.hpp"
#include "scratch.hpp"

namespace basalt::cli {
namespace {

namespace fs = std::filesystem;

const std::string solution = "%%MatrixMarket matrix array real general\n1 1\n1\n";

class Output : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    write_matrix("a.mtx", "array real general\n1 1\n2\n");
    fs::create_directory("out");
    write_file("out/x.mtx", "old");
  }

  static void expect_untouched() {
    EXPECT_EQ(read_file("out/x.mtx"), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator("out"), {}), 1) << "a temporary file is left";
  }
};

TEST_F(Output, NumbersRoundTrip) {
  using Limits = std::numeric_limits<double>;
  const DenseMatrix x{
      2, 2, {{0.1 + 0.2, 1.0 / 3}, {Limits::max(), Limits::denorm_min()}, {1e23, -Limits::min()}, 0}};
  OutputFile file("x.mtx");
  write_matrix_market(file, x, Field::Complex);
  file.finish();
  file.commit();
  EXPECT_EQ(read_values("x.mtx"), x.values);
}

TEST_F(Output, KeepsLinksAndPermissions) {
  fs::permissions("out/x.mtx", fs::perms{0604});
  fs::create_symlink("x.mtx", "out/link");
  report_of("basalt solve a.mtx -o out/link");
  EXPECT_TRUE(fs::is_symlink("out/link"));
  EXPECT_EQ(read_file("out/x.mtx"), solution);
  EXPECT_EQ(fs::status("out/x.mtx").permissions(), fs::perms{0604});
}

TEST_F(Output, CreatesTheTargetOfADanglingLinkUnderTheUmask) {
  fs::create_symlink("out/new.mtx", "link");
  report_of("umask 027; basalt solve a.mtx -o link");
  EXPECT_EQ(read_file("out/new.mtx"), solution);
  EXPECT_EQ(fs::status("out/new.mtx").permissions(), fs::perms{0640});
}

TEST_F(Output, StandardOutputCarriesTheSolutionAlone) {
  for (const std::string arguments : {"-o /dev/stdout", "-o /dev/stdout | cat", "-o -"}) {
    const Outcome outcome = shell("echo before; basalt solve a.mtx " + arguments);
    EXPECT_EQ(outcome.out, "before\n" + solution);
    EXPECT_TRUE(outcome.err.starts_with("method")) << outcome.err;
  }
}

TEST_F(Output, WritesIntoPipesAndOpenDescriptors) {
  shell("mkfifo pipe; timeout 60 cat pipe >received & basalt solve a.mtx -o pipe; wait");
  EXPECT_EQ(read_file("received"), solution);
  report_of("3>>out/x.mtx basalt solve a.mtx -o /dev/fd/3");
  EXPECT_EQ(read_file("out/x.mtx"), "old" + solution);
}

TEST_F(Output, RunningOutOfRoomKeepsTheOldFile) {
  // The shorter solution fails only when it is flushed.
  for (const int columns : {1000, 100000}) {
    write_matrix("b.mtx", fmt::format("coordinate real general\n1 {} 0\n", columns));
    expect_failure("ulimit -f 1; basalt solve a.mtx b.mtx -o out/x.mtx", "out/x.mtx: cannot write");
    expect_untouched();
  }
}

TEST_F(Output, AReportThatCannotBePrintedKeepsTheOldFile) {
  expect_failure("basalt solve a.mtx -o out/x.mtx >/dev/full", "standard output: cannot write");
  expect_untouched();
}

TEST_F(Output, RefusesBadPlaces) {
  fs::create_symlink("loop", "loop");
  expect_failure("basalt solve a.mtx -o loop", "loop: cannot write");
  expect_failure("basalt solve a.mtx -o out", "out: cannot write: Is a directory");
  expect_failure("basalt solve a.mtx -o missing/x.mtx", "missing/x.mtx: cannot create");
  expect_failure("basalt solve a.mtx -o ./a.mtx", "would overwrite the matrix");
  expect_untouched();
}

}  // namespace
}  // namespace basalt::cli
