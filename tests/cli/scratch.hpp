#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "matrix.hpp"

namespace basalt::cli {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// The members of a JSON report. Null counts as the number NaN.
struct Facts {
  std::map<std::string, double> numbers;
  std::map<std::string, std::string> words;
};

/// Runs each test in an empty folder of its own.
class Scratch : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

 private:
  std::filesystem::path previous_;
  std::filesystem::path folder_;
};

void write_file(const std::string& path, std::string_view text);
std::string read_file(const std::string& path);

/// Writes "%%MatrixMarket matrix " and then `text`.
void write_matrix(const std::string& path, std::string_view text);
/// A matrix's values, column by column.
std::vector<Number> read_values(const std::string& path);

/// Runs a shell command, in which `basalt` is the program under test.
Outcome shell(const std::string& command);

/// Runs a command that must succeed without a warning, with --json added.
Facts report_of(const std::string& command);

/// Checks that a command exits with `status`, prints no report, and has `cause` in its message.
void expect_failure(const std::string& command, std::string_view cause, int status = 1);

}  // namespace basalt::cli
