// What is particular to several ranks. The tests of the algorithms run on them too.
#include <basalt/tile/mpi.hpp>

#include <algorithm>
#include <csignal>
#include <numeric>
#include <ranges>
#include <thread>

#include "tile/doubles.hpp"

namespace basalt::test {
namespace {

using tile::Grid;
using tile::submit;
using tile::Worker;

class TileRanks : public testing::Test {
 protected:
  void SetUp() override { runtime(); }

  static int rank() { return runtime().rank(); }
  static int ranks() { return runtime().ranks(); }
  static int last_rank() { return ranks() - 1; }
  static Grid grid() { return ranks() % 2 == 0 ? Grid{2, ranks() / 2} : Grid{ranks(), 1}; }

  static Index sum_over_ranks(Index own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return own;
  }

  template <class Action>
  static tile::Statistics statistics_of(const Action& action) {
    runtime().wait();
    const tile::Statistics before = runtime().statistics();
    action();
    runtime().wait();
    const tile::Statistics after = runtime().statistics();
    return {.tasks = after.tasks - before.tasks,
            .tiles_registered = after.tiles_registered - before.tiles_registered,
            .bytes_sent = after.bytes_sent - before.bytes_sent};
  }
};

/// The indices that ScaLAPACK deals to one row or column of a grid.
std::vector<Index> dealt(Index size, Index step, int hand, int hands, int first_hand) {
  std::vector<Index> indices;
  for (Index i = 0; i < size; ++i) {
    if ((i / step + first_hand) % hands == hand) indices.push_back(i);
  }
  return indices;
}

TEST_F(TileRanks, ScalapackArraysAreSolvedInPlace) {
  constexpr int n = 61;
  for (const Solver solver : all_solvers) {
    Grid shape = grid();
    shape.is_column_major = solver == Solver::Lu;
    const int row = shape.is_column_major ? rank() % shape.rows : rank() / shape.columns;
    const int column = shape.is_column_major ? rank() / shape.rows : rank() % shape.columns;
    const std::vector<Index> rows = dealt(n, 7, row, shape.rows, shape.rows - 1);
    const std::vector<Index> columns = dealt(n, 9, column, shape.columns, shape.columns - 1);
    const int ld = static_cast<int>(rows.size()) + 2;
    const auto local_part = [&](const auto& entry) {
      std::vector<double> local(ld * columns.size(), 777);
      for (const auto [j, in_j] : std::views::enumerate(columns)) {
        for (const auto [i, in_i] : std::views::enumerate(rows)) local[i + j * ld] = entry(in_i, in_j);
      }
      return local;
    };
    std::vector<double> local = local_part(sample_entry);
    const std::array descriptor{1, 0, n, n, 7, 9, shape.rows - 1, shape.columns - 1, ld};
    const Doubles a = Doubles::wrap(local.data(), descriptor.data(), shape);
    EXPECT_LT(error_of_solving(solver, a), 1e-13);
    const std::vector<double> factors = values_of(a);
    EXPECT_NE(factors.back(), sample_entry(n - 1, n - 1));
    EXPECT_EQ(local, local_part([&](Index i, Index j) { return factors[i + j * n]; }));
  }
}

TEST_F(TileRanks, ScatterAndGatherNeedAnArrayOnOneRank) {
  const auto on = [](int root, std::vector<double>& values) {
    values.resize(rank() == root ? 23 * 17 : 0);
    return Doubles::wrap(values.data(), 23, 17, 23, {.grid = tile::only_rank(root)});
  };
  std::vector<double> given;
  std::vector<double> found;
  const Doubles source = on(last_rank(), given);
  std::ranges::iota(given, 0);
  const Doubles a(23, 17, {5, 4}, [](Index i, Index j) { return static_cast<int>((i * i + j) % ranks()); });
  tile::copy(source, a);
  tile::add(2, a, 0, on(0, found));
  runtime().wait();
  for (const auto [e, value] : std::views::enumerate(found)) EXPECT_EQ(value, 2 * e);
  EXPECT_EQ(sum_over_ranks(std::ssize(found)), 23 * 17);
}

TEST_F(TileRanks, WithoutAGridRankZeroGivesTheEntriesAndAllGetTheResults) {
  std::vector<double> values(100, rank() == 0 ? 3 : -1);
  const Doubles ones(10, 10, {3, 3});
  tile::set(1, 1, ones);
  tile::add(1, ones, 2, Doubles::wrap(values.data(), 10, 10, 10, {.tile = {3, 3}}));
  runtime().wait();
  EXPECT_EQ(values, std::vector<double>(100, 7));
}

TEST_F(TileRanks, ARankHasOnlyTheTasksAndTilesThatConcernIt) {
  constexpr Index tiles = 6;
  constexpr Index side = 5;
  const auto make = [] { return Doubles(tiles * side, tiles * side, {side, side}, grid()); };
  const Doubles a = with_sample(make());
  const Doubles b = with_sample(make());
  const tile::Statistics own = statistics_of([&] { tile::gemm(1, a, b, 0, make()); });
  // A rank needs the rows of A and the columns of B that cross its part of C, and has a share of each.
  const Index outputs = tiles * tiles / ranks();
  const Index copies = outputs * (grid().columns - 1 + grid().rows - 1);
  EXPECT_EQ(own.tasks, outputs * tiles);
  EXPECT_EQ(own.tiles_registered, outputs + copies);
  EXPECT_EQ(own.bytes_sent, copies * side * side * 8);

  const tile::Statistics beside = statistics_of([] {
    tile::gemm(1, with_sample(Doubles(9, 9, {3, 3}, tile::only_rank(0))),
               Doubles(9, 9, {3, 3}, tile::only_rank(0)), 0, Doubles(9, 9, {3, 3}, tile::only_rank(0)));
  });
  EXPECT_EQ(beside.tasks + beside.tiles_registered == 0, rank() != 0);
}

TEST_F(TileRanks, CopiesLastUntilTheyAreDroppedOrStale) {
  const Doubles a = with_sample(Doubles(4, 4, {4, 4}, tile::only_rank(0)));
  const Doubles b(4, 4, {4, 4}, tile::only_rank(last_rank()));
  const auto use = [&] { submit<tile::Add>(1, a, 1, b); };
  const tile::Statistics own = statistics_of([&] {
    use();
    use();
    tile::drop_copies(a);
    use();
    tile::set(1, 1, a);
    use();
  });
  EXPECT_EQ(sum_over_ranks(own.bytes_sent), ranks() == 1 ? 0 : 3 * 16 * 8);
  EXPECT_EQ(values_of(b).front(), 3 * sample_entry(0, 0) + 1);
}

TEST_F(TileRanks, FactorisationsSendLittleMoreThanTheModelOfAGrid) {
  constexpr Index n = 256;
  for (const Solver solver : all_solvers) {
    const Doubles a = with_sample(Doubles(n, n, {16, 16}, grid()));
    const tile::Statistics own = statistics_of([&] {
      if (solver == Solver::Cholesky) tile::potrf(a.hermitian(Uplo::Lower));
      if (solver == Solver::Lu) tile::getrf(a, tile::Matrix<Pivot>(n, 1));
      if (solver == Solver::Qr) tile::geqrf(a);
    });
    // For each further row or column of the grid: n^2 / 2 entries for panels, n^2 more for QR's sums,
    // and up to 3 n^2 for LU's swaps, with a third more for trees and panels that are gathered.
    const double squares = solver == Solver::Cholesky ? 0.5 : solver == Solver::Qr ? 1.5 : 3.5;
    const int further = grid().rows + grid().columns - 2;
    EXPECT_LE(static_cast<double>(sum_over_ranks(own.bytes_sent)), 4 * squares / 3 * further * n * n * 8);
  }
}

TEST_F(TileRanks, FailuresReachEveryRankAndLeaveTheRuntimeUsable) {
  const Doubles a = with_sample(Doubles(40, 40, {6, 6}));
  tile::set(0, -1, a.block({27, 1}, {27, 1}));
  tile::potrf(a.hermitian(Uplo::Lower));
  EXPECT_EQ(failure_at_wait(), 28);

  submit<Act>({.rank = last_rank()}, a(0, 0), [](Worker&) { throw std::runtime_error("first"); });
  submit<Act>({.rank = 0}, a(1, 1), [](Worker&) { throw std::runtime_error("second"); });
  std::string message;
  try {
    runtime().wait();
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  EXPECT_EQ(message, rank() == last_rank() ? "first" : fmt::format("first (on rank {})", last_rank()));
  EXPECT_TRUE(std::isnan(values_of(a).front()));

  EXPECT_TRUE(is_refused("worker = 999", [&] {
    submit<Act>({.worker = 999}, a(0, 1), [](Worker&) {});
    runtime().wait();
  }));
  EXPECT_LT(error_of_solving(Solver::Lu, with_sample(a)), 1e-13);
}

TEST_F(TileRanks, WhatDiffersBetweenRanksIsRefusedOnAll) {
  if (ranks() == 1) GTEST_SKIP() << "one rank cannot differ";
  const Index one_more = rank() == last_rank() ? 1 : 0;
  const Doubles a(8, 8, {2, 2});
  EXPECT_TRUE(is_refused("9 x 8 matrix", [&] { tile::copy(a, Doubles(8 + one_more, 8)); }));
  EXPECT_TRUE(is_refused("tiles of 3 x 2", [&] { with_sample(Doubles(8, 8, {2 + one_more, 2})); }));
  EXPECT_TRUE(is_refused("7 x 8 entries", [&] { tile::set(0, 0, a.from(one_more, 0)); }));
  EXPECT_TRUE(is_refused(
      "checksum", [&] { tile::set(0, 0, Doubles(8, 8, {2, 2}, [](Index, Index) { return rank(); })); }));
  const Doubles b = with_sample(Doubles(8, 8, {2, 2}));
  EXPECT_TRUE(is_refused("order of first use", [&] { tile::set(0, 0, one_more == 1 ? a : b); }));
  EXPECT_TRUE(is_refused("inner_block = 2", [&] { tile::geqrf(b, {.inner_block = 1 + one_more}); }));
  const tile::Tree tree = one_more == 1 ? tile::Tree::Flat : tile::Tree::Binary;
  EXPECT_TRUE(is_refused("same options", [&] { tile::gelqf(b, {.tree = tree}); }));
  std::vector<double> local(64);
  EXPECT_TRUE(
      is_refused("ld = 7", [&] { tile::set(0, 0, Doubles::wrap(local.data(), 8, 8, 8 - one_more)); }));
  EXPECT_TRUE(is_refused("ld = 1", [&] {
    tile::set(0, 0,
              Doubles::wrap(local.data(), 8, 8, one_more == 1 ? 1 : 8, {.tile = {2, 2}, .grid = grid()}));
  }));
  EXPECT_LT(error_of_solving(Solver::Cholesky, with_sample(a)), 1e-13);
}

TEST_F(TileRanks, MisuseIsRefusedByName) {
  EXPECT_TRUE(is_refused("tile (0, 1)", [] {
    tile::set(0, 0, Doubles(4, 4, {2, 2}, [](Index, Index j) { return j == 0 ? 0 : ranks(); }));
  }));
  EXPECT_TRUE(
      is_refused("only ranks below", [] { tile::set(0, 0, Doubles(4, 4, {2, 2}, Grid{ranks(), 2})); }));
  EXPECT_TRUE(is_refused("a 0 x 1 grid", [] { tile::set(0, 0, Doubles(4, 4, {2, 2}, Grid{0, 1})); }));
  EXPECT_TRUE(is_refused("both sizes", [] { Doubles(4, 4, {}, grid()); }));
  EXPECT_TRUE(is_refused("rank = -1", [] { submit<Sample>({.rank = -1}, Doubles(1, 1)); }));
  EXPECT_TRUE(is_refused("MPI_COMM_NULL", [] { tile::over(MPI_COMM_NULL); }));
}

TEST_F(TileRanks, CopyingAPartLeavesTheTilesToTheWhole) {
  const Doubles a(600, 600);
  tile::copy(with_sample(Doubles(600, 1)), a.in_columns({0, 1}));
  EXPECT_GE(a.tile_shape().columns, 128);
}

TEST_F(TileRanks, FactorsFromOtherRanksAreRefused) {
  if (ranks() == 1) GTEST_SKIP() << "needs other ranks";
  stop_runtime();
  std::vector<double> entries{3, 4, 1, 2};
  const Doubles a = Doubles::wrap(entries.data(), 2, 2, 2);
  const tile::Factors factors = [&] {
    const tile::Runtime alone;
    return tile::geqrf(a);
  }();
  runtime();
  EXPECT_TRUE(is_refused("tiles of rank",
                         [&] { tile::unmqr(Side::Left, Op::NoTrans, factors, with_sample(Doubles(2, 2))); }));
}

TEST_F(TileRanks, ADiskIsRefusedOnAll) {
  stop_runtime();
  tile::RuntimeOptions options = runtime_options();
  options.host_mebibytes = 1;
  options.scratch_folder = testing::TempDir();
  EXPECT_TRUE(std::string_view(error_from([&] { const tile::Runtime limited(options); }).what())
                  .contains("not come with a network"));
}

TEST_F(TileRanks, OneCallFormsStayOnTheirRank) {
  double square = (rank() + 2) * (rank() + 2);
  if (rank() % 2 == 1) return;
  EXPECT_EQ(tile::lapack::potrf(Uplo::Lower, 1, &square, 1), 0);
  EXPECT_EQ(square, rank() + 2);
}

TEST_F(TileRanks, AProfileHasTheTasksOfAllRanks) {
  const Doubles a = with_sample(Doubles(24, 24, {4, 4}, grid()));
  runtime().start_profile();
  const tile::Statistics own = statistics_of([&] { tile::potrf(a.hermitian(Uplo::Lower)); });
  const tile::Profile profile = runtime().finish_profile();
  EXPECT_EQ(std::ssize(profile.tasks), sum_over_ranks(own.tasks));
  EXPECT_EQ(std::ranges::count(profile.tasks, rank(),
                               [&](const auto& task) { return profile.workers[task.worker].rank; }),
            own.tasks);
  Index bytes = 0;
  for (const auto& link : profile.links)
    bytes += link.from.ends_with("host") || link.to.ends_with("host") ? 0 : link.bytes;
  EXPECT_EQ(bytes, sum_over_ranks(own.bytes_sent));
}

TEST_F(TileRanks, ARuntimeStartsAgainOnPartOfTheWorld) {
  const Doubles kept = with_sample(Doubles(20, 20, {3, 3}));
  const bool is_in_pair = rank() < 2;
  const int all = ranks();
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, is_in_pair ? 0 : 1, -rank(), &part);
  stop_runtime();
  if (is_in_pair) {
    const tile::Runtime pair({.network = tile::over(part)});
    EXPECT_EQ(pair.ranks(), std::min(all, 2));
    EXPECT_LT(error_of_solving(Solver::Qr, with_sample(Doubles(20, 20, {6, 6}))), 1e-13);
    if (all > 1) {
      EXPECT_TRUE(
          std::string_view(error_from([&] { tile::set(0, 0, kept); }).what()).contains("tiles of rank"));
    }
  }
  MPI_Comm_free(&part);
  runtime();
  EXPECT_LT(error_of_solving(Solver::Lu, kept), 1e-13);
}

TEST_F(TileRanks, ARuntimeStartsAgainAfterATileThatWasOfferedBeforeItWasWanted) {
  using namespace std::chrono_literals;
  const Doubles a = with_sample(Doubles(2, 4, {2, 2}, tile::only_rank(0)));
  const Doubles b = with_sample(Doubles(2, 4, {2, 2}, tile::only_rank(last_rank())));
  submit<Act>(a(0, 0), [](Worker&) { std::this_thread::sleep_for(100ms); });
  submit<tile::Add>(1, a(0, 0), 1, b(0, 0));
  if (rank() == last_rank()) std::this_thread::sleep_for(400ms);
  submit<tile::Add>(1, a(0, 1), 1, b(0, 1));
  runtime().wait();
  stop_runtime();
  runtime();
  EXPECT_EQ(values_of(b).back(), 2 * sample_entry(1, 3));
}

// jobs.sh runs these, each as a job of its own.

TEST(TileJobs, TooLowAThreadLevel) {
  EXPECT_TRUE(std::string_view(error_from([] { tile::over(MPI_COMM_WORLD); }).what())
                  .contains("MPI_THREAD_MULTIPLE"));
}

TEST(TileJobs, ARankDies) {
  const Doubles a = (runtime(), with_sample(Doubles(20, 20, {4, 4})));
  submit<Act>({.rank = 1}, a(0, 0), [](Worker&) { std::ignore = std::raise(SIGKILL); });
  error_of_solving(Solver::Lu, a);
}

TEST(TileJobs, ARankEndsItsRuntimeEarly) {
  if (runtime().rank() != 1) runtime().wait();
  stop_runtime();
}

TEST(TileJobs, ARankLeavesOutATask) {
  const Doubles a = (runtime(), with_sample(Doubles(20, 20, {4, 4})));
  if (runtime().rank() == 0) submit<tile::Add>(1, a(0, 1), 1, a(0, 0));
  runtime().wait();
}

TEST(TileJobs, ARankLeavesOutATaskBeforeANorm) {
  const Doubles a = (runtime(), with_sample(Doubles(20, 20, {4, 4})));
  if (runtime().rank() == 0) submit<tile::Add>(1, a(0, 1), 1, a(0, 0));
  EXPECT_GT(tile::norm(tile::Norm::Max, a).get(), 0);
}

}  // namespace
}  // namespace basalt::test
