// Matrices from other people's programs, against the reference values that come with them.
#include <basalt/basalt.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "device_kinds.hpp"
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

void expect_solved(const std::string& arguments, const std::string& heading, const std::string& method) {
  const auto expected = reference(heading);
  const auto [found, words] = report_of("basalt solve " + arguments);
  EXPECT_EQ(words.at("method"), method);
  for (const char* name : {"n", "kl", "ku"}) EXPECT_EQ(found.at(name), expected.at(name)) << name;
  EXPECT_NEAR(found.at("logabsdet"), expected.at("logdet"), 1e-12 * std::max(1.0, expected.at("logdet")));
  EXPECT_LE(found.at("residual"), 1e-15);
}

std::vector<double> real_values(const std::string& path) {
  std::vector<double> values;
  for (const Number value : read_values(path)) values.push_back(value.real());
  return values;
}

/// For each kind of device, a queue that forces each variant.
std::vector<Queue> queues_for(const Problem& problem) {
  std::vector<Queue> queues;
  for (const Device& device : devices()) {
    if (device.index != 0) continue;
    const Queue queue = queue_on(device.kind);
    for (const Variant& variant : variants(queue, problem)) queues.push_back(queue.forcing(variant));
  }
  return queues;
}

std::string describe(const Queue& queue) { return queue.device().name + ", " + to_string(*queue.forced()); }

/// By every kernel on every device.
void expect_gesv_gives(const std::string& folder, const std::vector<Number>& expected, double allowed) {
  const Index n = std::ssize(expected);
  const std::vector<double> host_a = real_values(folder + "/A.mtx");
  const std::vector<double> host_b = real_values(folder + "/b.mtx");
  for (const Queue& queue : queues_for({.routine = Routine::Gesv, .m = n, .n = n, .nrhs = 1, .count = 1})) {
    Buffer a(queue, host_a);
    Buffer b(queue, host_b);
    Buffer<Pivot> pivots(queue, n);
    Buffer<Info> info(queue, 1);
    gesv(queue, MatrixBatch<double>::packed(a.data(), n, n, 1),
         VectorBatch<Pivot>::packed(pivots.data(), n, 1), MatrixBatch<double>::packed(b.data(), n, 1, 1),
         info);
    const std::vector<double> x = b.to_host();
    for (Index i = 0; i < n; ++i) ASSERT_LE(std::abs(x[i] - expected[i]), allowed) << describe(queue);
  }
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
    expect_solved("data/" + name, name, name.starts_with("band") ? "gbsv" : "posv");
  }
}

TEST_F(RealData, InversesComeWithTheirDeterminants) {
  for (const std::string name : {"band/pores_1.mtx", "dense/bcsstk01.mtx", "dense/Trefethen_20b.mtx"}) {
    const auto expected = reference(name);
    const auto n = static_cast<Index>(expected.at("n"));
    const std::vector<double> values = real_values("data/" + name);
    for (const Queue& queue :
         queues_for({.routine = Routine::Inverse, .m = n, .n = n, .nrhs = n, .count = 1})) {
      SCOPED_TRACE(name + ", " + describe(queue));
      Buffer a(queue, values);
      Buffer<double> log_abs(queue, 1);
      Buffer<double> sign(queue, 1);
      Buffer<Info> info(queue, 1);
      const auto matrix = MatrixBatch<double>::packed(a.data(), n, n, 1);
      // The second turn inverts the inverse.
      for (const double power : {1, -1}) {
        inverse(queue, matrix, matrix, info, {log_abs, sign});
        EXPECT_NEAR(log_abs.to_host()[0], power * expected.at("logdet"), 1e-11 * expected.at("logdet"));
        EXPECT_EQ(sign.to_host()[0], 1);
      }
    }
  }
}

// Solving for the identity gives the pseudo-inverse, whose singular values are the reciprocals.
TEST_F(RealData, RectangularMatricesAndTheirPseudoInversesHaveTheNormsOfTheirSingularValues) {
  for (const char* name : {"ash219", "lp_afiro"}) {
    std::ifstream values(fmt::format("data/dense/{}.sv.txt", name));
    double norm = 0;
    double inverse_norm = 0;
    for (double value = 0; values >> value;) {
      norm = std::hypot(norm, value);
      inverse_norm = std::hypot(inverse_norm, 1 / value);
    }
    const Facts facts = report_of(fmt::format("basalt inspect data/dense/{}.mtx", name));
    EXPECT_NEAR(facts.numbers.at("frobenius"), norm, 1e-13 * norm);

    const auto m = static_cast<int>(facts.numbers.at("m"));
    std::string identity = fmt::format("coordinate pattern general\n{0} {0} {0}\n", m);
    for (int i = 1; i <= m; ++i) identity += fmt::format("{0} {0}\n", i);
    write_matrix("identity.mtx", identity);
    report_of(fmt::format("basalt solve data/dense/{}.mtx identity.mtx -o x.mtx", name));
    EXPECT_NEAR(report_of("basalt inspect x.mtx").numbers.at("frobenius"), inverse_norm,
                1e-13 * inverse_norm);
    EXPECT_LE(report_of(fmt::format("basalt solve data/dense/{}.mtx", name)).numbers.at("residual"), 1e-15);
  }
}

TEST_F(RealData, ChemistrySystemsHaveTheirSolutions) {
  int systems = 0;
  for (const auto& file : fs::recursive_directory_iterator("data/chemistry")) {
    if (file.path().filename() != "A.mtx") continue;
    const std::string folder = file.path().parent_path();
    SCOPED_TRACE(folder);
    expect_solved(fmt::format("{0}/A.mtx {0}/b.mtx -o x.mtx --batch 17", folder),
                  fs::path(folder).lexically_relative("data/chemistry").string() + ':', "gesv");
    const std::vector<Number> x = read_values("x.mtx");
    const std::vector<Number> expected = read_values(folder + "/x.mtx");
    ASSERT_EQ(x.size(), expected.size());
    double size = 0;
    for (const Number value : expected) size = std::max(size, std::abs(value));
    // LAPACK comes within 1e-15.
    for (std::size_t i = 0; i < x.size(); ++i) EXPECT_LE(std::abs(x[i] - expected[i]), 1e-14 * size);
    expect_gesv_gives(folder, expected, 1e-12 * size);
    ++systems;
  }
  EXPECT_EQ(systems, 30);
}

}  // namespace
}  // namespace basalt::cli
