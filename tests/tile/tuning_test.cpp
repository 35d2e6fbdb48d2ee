#include <basalt/tuning.hpp>

#include <filesystem>
#include <fstream>

#include "tile/doubles.hpp"

namespace basalt::test {
namespace {

class TileTuning : public testing::Test {
 protected:
  void SetUp() override {
    stop_runtime();
    std::filesystem::create_directory(folder_);
    setenv("BASALT_TUNING_DIR", folder_.c_str(), 1);
    const std::filesystem::path name =
        std::filesystem::path(tuning_status(Queue::cpu(workers)).path).filename();
    // A process reads each file once, and has just looked for that one.
    std::filesystem::create_directory(folder_ / "tuned");
    TuningFile file(Queue::cpu(workers).device());
    file.add_rule("tile.geqrf n=100..", Variant{.kernel = "tiles", .block = 32, .rows = 48, .inner = 16});
    file.add_rule("tile.potrf", Variant{.kernel = "tiles", .block = 16, .rows = 1 << 30});
    std::ofstream(folder_ / "tuned" / name) << file.text();
    setenv("BASALT_TUNING_DIR", (folder_ / "tuned").c_str(), 1);
    runtime_options() = {.cpu_workers = workers, .gpus = 0};
    runtime();
  }

  void TearDown() override {
    stop_runtime();
    runtime_options() = {};
    setenv("BASALT_TUNING_DIR", "/dev/null", 1);
    std::filesystem::remove_all(folder_);
  }

  static constexpr int workers = 2;
  std::filesystem::path folder_ = testing::TempDir() + fmt::format("basalt-tuning-{}", getpid());
};

TEST_F(TileTuning, OpenTilesFollowTheFileWhereTheMatrixAllows) {
  const auto first_tile = [](const tile::Matrix<>& a) {
    return std::pair(a(0, 0).rows(), a(0, 0).columns());
  };
  const Doubles a(100, 100);
  tile::geqrf(a);
  EXPECT_EQ(first_tile(a), std::pair(Index{48}, Index{32}));
  EXPECT_LT(error_of_solving(Solver::Qr, with_sample(a)), 1e-13);

  const Doubles small(99, 99);
  tile::geqrf(small);
  EXPECT_EQ(first_tile(small).first, 99);

  const Doubles triangle(tile::Structure::Hermitian, Uplo::Lower, 300);
  tile::set(1, 2, triangle);
  tile::potrf(triangle);
  EXPECT_EQ(first_tile(triangle).first, first_tile(triangle).second);
  runtime().wait();
}

}  // namespace
}  // namespace basalt::test
