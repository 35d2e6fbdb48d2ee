// Matrices from other people's programs, against the reference values that come with them.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "matrix_market.hpp"
#include "scratch.hpp"

namespace basalt::cli {
namespace {

namespace fs = std::filesystem;

class RealData : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    if (!fs::exists(BASALT_DATA)) GTEST_SKIP() << "the test matrices are not in " BASALT_DATA;
    fs::create_directory_symlink(BASALT_DATA, "data");
  }
};

/// The numbers that SOURCES.txt gives as NAME=VALUE between `heading` and the next "sign=".
std::map<std::string, double> reference(const std::string& heading) {
  const std::string sources = read_file("data/SOURCES.txt");
  std::istringstream words(sources.substr(sources.find(heading)));
  std::map<std::string, double> values;
  for (std::string word; words >> word && !word.starts_with("sign=");) {
    const std::size_t equals = word.find('=');
    if (equals != std::string::npos) values[word.substr(0, equals)] = std::stod(word.substr(equals + 1));
  }
  return values;
}

void expect_solved(const std::string& arguments, const std::string& heading) {
  const auto expected = reference(heading);
  const auto found = report_of("basalt solve " + arguments).numbers;
  for (const char* name : {"n", "kl", "ku"}) EXPECT_EQ(found.at(name), expected.at(name)) << name;
  EXPECT_NEAR(found.at("logabsdet"), expected.at("logdet"), 1e-12 * std::max(1.0, expected.at("logdet")));
  EXPECT_LE(found.at("residual"), 1e-15);
}

TEST_F(RealData, EveryFormatHasItsExpectedValues) {
  int files = 0;
  for (fs::path path : fs::directory_iterator("data/formats")) {
    if (path.extension() != ".mtx") continue;
    SCOPED_TRACE(path);
    const auto [header, sparse] = read_matrix_market(path);
    std::ifstream text(path.replace_extension(".expected"));
    Index rows = 0;
    Index columns = 0;
    text >> rows >> columns;
    std::vector<Number> expected(rows * columns);
    for (Index k = 0; k < rows * columns; ++k) {
      double real = 0;
      double imaginary = 0;
      text >> real;
      if (header.field == Field::Complex) text >> imaginary;
      expected[k / columns + k % columns * rows] = {real, imaginary};
    }
    EXPECT_TRUE(text && (text >> std::ws).eof());
    EXPECT_EQ(sparse.rows, rows);
    EXPECT_EQ(to_dense(sparse).values, expected);
    ++files;
  }
  EXPECT_GE(files, 23);
}

TEST_F(RealData, SquareMatricesHaveTheirDeterminants) {
  for (const std::string name : {"band/olm1000.mtx", "band/pores_1.mtx", "band/LFAT5.mtx",
                                 "dense/bcsstk01.mtx", "dense/1138_bus.mtx", "dense/Trefethen_20b.mtx"}) {
    SCOPED_TRACE(name);
    expect_solved("data/" + name, name);
  }
}

TEST_F(RealData, RectangularMatricesHaveTheNormOfTheirSingularValues) {
  for (const char* name : {"ash219", "lp_afiro"}) {
    std::ifstream values(fmt::format("data/dense/{}.sv.txt", name));
    double norm = 0;
    for (double value = 0; values >> value;) norm = std::hypot(norm, value);
    const Facts facts = report_of(fmt::format("basalt inspect data/dense/{}.mtx", name));
    EXPECT_NEAR(facts.numbers.at("frobenius"), norm, 1e-13 * norm);
  }
}

TEST_F(RealData, ChemistrySystemsHaveTheirSolutions) {
  int systems = 0;
  for (const auto& file : fs::recursive_directory_iterator("data/chemistry")) {
    if (file.path().filename() != "A.mtx") continue;
    const std::string folder = file.path().parent_path();
    SCOPED_TRACE(folder);
    expect_solved(fmt::format("{0}/A.mtx {0}/b.mtx -o x.mtx --batch 17", folder),
                  fs::path(folder).lexically_relative("data/chemistry").string() + ':');
    const std::vector<Number> x = read_values("x.mtx");
    const std::vector<Number> expected = read_values(folder + "/x.mtx");
    ASSERT_EQ(x.size(), expected.size());
    double size = 0;
    for (const Number value : expected) size = std::max(size, std::abs(value));
    // LAPACK comes within 1e-15.
    for (std::size_t i = 0; i < x.size(); ++i) EXPECT_LE(std::abs(x[i] - expected[i]), 1e-14 * size);
    ++systems;
  }
  EXPECT_EQ(systems, 30);
}

}  // namespace
}  // namespace basalt::cli
