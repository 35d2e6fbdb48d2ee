#include "scratch.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <limits>

#include "matrix_market.hpp"

namespace basalt::cli {

namespace fs = std::filesystem;

void Scratch::SetUp() {
  previous_ = fs::current_path();
  std::string name = fs::temp_directory_path() / "basalt-test-XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder_ = name;
  fs::current_path(folder_);
  setenv("BASALT_TUNING_DIR", (folder_ / "tuning").c_str(), 1);
}

void Scratch::TearDown() {
  fs::current_path(previous_);
  fs::remove_all(folder_);
}

void write_file(const std::string& path, std::string_view text) {
  std::ofstream(path, std::ios::binary) << text;
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void write_matrix(const std::string& path, std::string_view text) {
  write_file(path, fmt::format("%%MatrixMarket matrix {}", text));
}

std::vector<Number> read_values(const std::string& path) {
  return to_dense(read_matrix_market(path).matrix).values;
}

Outcome shell(const std::string& command) {
  const std::string program = fs::read_symlink("/proc/self/exe").replace_filename("basalt");
  const std::string line =
      fmt::format(R"(basalt() {{ "{}" "$@"; }}; ({}) >stdout 2>stderr)", program, command);
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): users have a shell
  return {WEXITSTATUS(status), read_file("stdout"), read_file("stderr")};
}

Facts report_of(const std::string& command) {
  const Outcome outcome = shell(command + " --json");
  EXPECT_EQ(outcome.status, 0) << command;
  EXPECT_EQ(outcome.err, "") << command;
  const auto json = nlohmann::json::parse(outcome.out);
  Facts facts;
  for (const auto& [name, value] : (json.is_array() ? json.at(0) : json).items()) {
    if (value.is_string()) {
      facts.words[name] = value.get<std::string>();
    } else {
      facts.numbers[name] = value.is_null() ? std::numeric_limits<double>::quiet_NaN() : value.get<double>();
    }
  }
  return facts;
}

void expect_failure(const std::string& command, std::string_view cause, int status) {
  const Outcome outcome = shell(command);
  EXPECT_EQ(outcome.status, status) << command;
  EXPECT_EQ(outcome.out, "") << command;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, std::string(cause), outcome.err) << command;
}

}  // namespace basalt::cli
