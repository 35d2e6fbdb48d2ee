// `basalt tune`, and what `basalt devices` says of its files.
#include <algorithm>

#include "scratch.hpp"

namespace basalt::cli {
namespace {

using Tune = Scratch;

/// So small a budget leaves time for one class.
const std::string one_class = "basalt tune --routines gemv --precisions s --budget 1e-9";

std::string tuning_file() { return report_of("basalt devices").words.at("tuning_file"); }
std::string tuning_state() { return report_of("basalt devices").words.at("tuning_state"); }

std::ptrdiff_t rule_count() { return std::ranges::count(read_file(tuning_file()), '>'); }

TEST_F(Tune, ResumesAndRestarts) {
  EXPECT_EQ(tuning_state(), "absent");
  const Outcome first = shell(one_class);
  EXPECT_EQ(first.status, 0) << first.err;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "measured      1\n", first.out);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, ": 0 of ", first.err);
  EXPECT_EQ(tuning_state(), "in use");
  const std::string text = read_file(tuning_file());

  EXPECT_PRED_FORMAT2(testing::IsSubstring, ": 1 of ", shell(one_class).err);
  EXPECT_TRUE(read_file(tuning_file()).starts_with(text.substr(0, text.rfind("end"))));
  EXPECT_EQ(shell("basalt tune --budget 1e-9").status, 0);
  EXPECT_EQ(rule_count(), 3);

  EXPECT_EQ(shell(one_class + " --restart").status, 0);
  EXPECT_EQ(rule_count(), 2);
  EXPECT_EQ(shell("ls -A tuning | wc -l").out, "1\n");
}

TEST_F(Tune, ReplacesARefusedFileOnlyIfToldTo) {
  std::filesystem::create_directory("tuning");
  write_file(tuning_file(), "basalt-tuning 2\n");
  EXPECT_TRUE(tuning_state().starts_with("refused: line 1: the format's version is \"2\""));
  expect_failure(one_class, "--restart");
  EXPECT_EQ(read_file(tuning_file()), "basalt-tuning 2\n");
  EXPECT_EQ(shell(one_class + " --restart").status, 0);
  EXPECT_EQ(tuning_state(), "in use");
}

TEST_F(Tune, AFailedWriteLeavesTheFileAsItWas) {
  ASSERT_EQ(shell(one_class).status, 0);
  const std::string text = read_file(tuning_file()) + std::string(4096, '#');
  write_file(tuning_file(), text);
  expect_failure("ulimit -f 2; " + one_class, "cannot write");
  EXPECT_EQ(read_file(tuning_file()), text);
  EXPECT_EQ(shell("ls -A tuning | wc -l").out, "1\n");
}

TEST_F(Tune, TheEnvironmentNamesTheFolder) {
  const auto file_under = [](const std::string& settings) {
    return report_of("unset BASALT_TUNING_DIR XDG_CACHE_HOME HOME; export " + settings + "; basalt devices")
        .words["tuning_file"];
  };
  const std::string here = std::filesystem::current_path();
  EXPECT_TRUE(file_under("HOME=$PWD XDG_CACHE_HOME=relative").starts_with(here + "/.cache/basalt/cpu-"));
  EXPECT_TRUE(
      file_under("HOME=$PWD XDG_CACHE_HOME=$PWD/c BASALT_TUNING_DIR=").starts_with(here + "/c/basalt/cpu-"));
  EXPECT_TRUE(file_under("XDG_CACHE_HOME=$PWD/c BASALT_TUNING_DIR=own/").starts_with("own/cpu-"));
  EXPECT_EQ(file_under("BASALT_TUNING_DIR="), "");
  expect_failure("unset BASALT_TUNING_DIR XDG_CACHE_HOME HOME; " + one_class, "set BASALT_TUNING_DIR");
  write_file("tuning", "");
  expect_failure(one_class, "cannot create its folder");
}

TEST_F(Tune, RefusesBadArguments) {
  constexpr int usage = 2;
  for (const std::string budget : {"0", "-1", "nan", "2m"})
    expect_failure("basalt tune --budget " + budget, "positive number of seconds", usage);
  expect_failure("basalt tune --routines band,lu", "gbtrf", usage);
  expect_failure("basalt tune --precisions double", "letters sdcz", usage);
}

}  // namespace
}  // namespace basalt::cli
