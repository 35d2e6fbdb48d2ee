#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "tile/doubles.hpp"

namespace basalt::test {
namespace {

class TileOutOfCore : public testing::Test {
 protected:
  void SetUp() override {
    stop_runtime();
    std::filesystem::create_directory(folder_);
  }

  void TearDown() override {
    stop_runtime();
    runtime_options() = {};
    EXPECT_TRUE(std::filesystem::remove(folder_));
  }

  void start(int mebibytes) const {
    runtime_options() = {.gpus = 0, .host_mebibytes = mebibytes, .scratch_folder = folder_};
    runtime();
  }

  std::filesystem::path folder_ = testing::TempDir() + fmt::format("basalt-scratch-{}", getpid());
};

TEST_F(TileOutOfCore, FactorsAMatrixOfFourTimesTheLimit) {
  start(4);
  for (const Solver solver : all_solvers) {
    runtime().start_profile();
    EXPECT_LT(error_of_solving(solver, with_sample(Doubles(1449, 1449))), 1e-12);
    EXPECT_TRUE(std::filesystem::is_empty(folder_));
    Index written = 0;
    for (const auto& link : runtime().finish_profile().links)
      written += link.to.ends_with("disk") ? link.bytes : 0;
    EXPECT_GE(written, 12 << 20);
    runtime().wait();
  }
}

TEST_F(TileOutOfCore, WorksBesideAGpuIfThereIsOne) {
  const tile::Runtime limited({.cpu_workers = 1, .host_mebibytes = 16, .scratch_folder = folder_});
  for (const Solver solver : all_solvers) {
    EXPECT_LT(error_of_solving(solver, with_sample(Doubles(1700, 1700))), 1e-12);
    limited.wait();
  }
}

TEST_F(TileOutOfCore, DefaultTilesFitATallMatrix) {
  start(4);
  const Doubles a = with_sample(Doubles(16384, 40));
  const double size = tile::norm(tile::Norm::Frobenius, a).get();
  tile::geqrf(a);
  EXPECT_NEAR(tile::norm(tile::Norm::Frobenius, a.in_rows({0, 40}).triangular(Uplo::Upper)).get(), size,
              1e-13 * size);
  tile::getrf(with_sample(a), tile::Matrix<Pivot>(40, 1));
  // Partial pivoting leaves no multiplier over 1.
  EXPECT_EQ(tile::norm(tile::Norm::Max, a.triangular(Uplo::Lower, Diag::Unit)).get(), 1);
  runtime().wait();
}

TEST_F(TileOutOfCore, AVeryTallMatrixHasFewTiles) {
  start(4);
  const Doubles a = with_sample(Doubles(52000, 40));
  EXPECT_LT(a.tile_rows() * a.tile_columns(), 1500);
  // No column of this fits, but its tiles do.
  tile::set(1, 1, Doubles(5'000'000, 1));
  runtime().wait();
}

TEST_F(TileOutOfCore, ADiskThatFillsUpIsReportedAndLosesNothing) {
  start(1);
  const Doubles a(600, 600, {50, 50});
  rlimit former{};
  getrlimit(RLIMIT_FSIZE, &former);
  const rlimit small{100'000, former.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto refused = is_refused("could not be written: File too large", [&] {
    with_sample(a);
    runtime().wait();
  });
  setrlimit(RLIMIT_FSIZE, &former);
  std::ignore = std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(refused);
  const std::vector<double> values = values_of(a);
  for (Index e = 0; e < 600 * 600; ++e) ASSERT_EQ(values[e], sample_entry(e % 600, e / 600));
}

TEST_F(TileOutOfCore, WhatTheDiskCannotHoldIsRefused) {
  const auto message_of = [](const tile::RuntimeOptions& options) {
    return std::string(error_from([&] { const tile::Runtime refused(options); }).what());
  };
  EXPECT_TRUE(
      message_of({.host_mebibytes = 9, .scratch_folder = folder_ / "none"}).contains("none takes no file"));
  EXPECT_TRUE(message_of({.host_mebibytes = 9}).contains("scratch_folder"));
  start(1);
  EXPECT_TRUE(is_refused("the disk of", [] { tile::set(0, 0, Doubles(1 << 26, 1 << 26)); }));
  EXPECT_TRUE(is_refused("host_mebibytes leaves", [] { tile::set(0, 0, Doubles(400, 400, {400, 400})); }));
}

}  // namespace
}  // namespace basalt::test
