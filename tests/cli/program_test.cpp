// Arguments, and the commands that only describe.
#include <basalt/queue.hpp>

#include <cmath>

#include "scratch.hpp"

namespace basalt::cli {
namespace {

using Program = Scratch;

TEST_F(Program, InspectsAHugeSparseMatrixFromAFileOrAPipe) {
  write_matrix("a.mtx", "coordinate integer general\n5000000000 6000000000 2\n5000000000 1 3\n1 3 -4\n");
  for (const char* command :
       {"basalt inspect a.mtx", "cat a.mtx | basalt inspect /dev/stdin", "basalt inspect - <a.mtx"}) {
    EXPECT_EQ(shell(command).out,
              "m             5000000000\n"
              "n             6000000000\n"
              "kl            4999999999\n"
              "ku            2\n"
              "nonzeros      2\n"
              "frobenius     5\n"
              "format        coordinate\n"
              "field         integer\n"
              "symmetry      general\n");
  }
}

TEST_F(Program, JsonStaysValidWithAnOddNameAndAnInfiniteNorm) {
  write_matrix("\"\xff\n.mtx", "array real general\n2 1\n1.7e308\n1.7e308\n");
  EXPECT_TRUE(std::isnan(report_of("basalt inspect *.mtx").numbers.at("frobenius")));
}

TEST_F(Program, ListsTheCpuFirst) {
  const Facts facts = report_of("basalt devices");
  EXPECT_EQ(facts.words.at("device"), "cpu");
  EXPECT_EQ(facts.words.at("architecture"), devices().front().architecture);
}

TEST_F(Program, PrintsItsVersion) {
  EXPECT_EQ(shell(R"(basalt --version | grep -Ex 'basalt [0-9]+\.[0-9]+\.[0-9]+')").status, 0);
}

TEST_F(Program, RefusesAGpuThatIsNotThere) {
  write_matrix("a.mtx", "array real general\n1 1\n2\n");
  expect_failure("export CUDA_VISIBLE_DEVICES=; basalt solve a.mtx --device cuda",
                 "--device cuda is not available");
  expect_failure("export HIP_VISIBLE_DEVICES=-1; basalt solve a.mtx --device hip",
                 "--device hip is not available (Queue::hip: ");
}

TEST_F(Program, RefusesBadArguments) {
  constexpr int usage = 2;
  expect_failure("basalt", "Usage", usage);
  expect_failure("basalt solv", "solv", usage);
  expect_failure("basalt solve", "A is required", usage);
  expect_failure("basalt solve a.mtx ''", "the file name is empty", usage);
  expect_failure("basalt solve a.mtx --device gpu", "cpu,cuda", usage);
  for (const std::string count : {"0", "-1", "1.5", "4k", "99999999999999999999"}) {
    expect_failure("basalt solve a.mtx --batch " + count, "is not a whole number from 1", usage);
  }
}

}  // namespace
}  // namespace basalt::cli
