#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>

#include "tile/doubles.hpp"

namespace basalt::test {
namespace {

using tile::Read;
using tile::submit;
using tile::Update;
using tile::Worker;
using tile::Write;

struct Number2d {
  static constexpr const char* name = "number";
  static void cpu(Worker& /*worker*/, const Write<double>& tile, double column_weight) {
    for (Index e = 0; e < tile.rows() * tile.columns(); ++e) {
      const Index i = e % tile.rows();
      const Index j = e / tile.rows();
      tile(i, j) = static_cast<double>(tile.first_row() + i) +
                   column_weight * static_cast<double>(tile.first_column() + j);
    }
  }
};

struct SumCorners {
  static constexpr const char* name = "sum corners";
  static void cpu(Worker& worker, const tile::Tiles<Read<double>>& tiles, const Update<double>& total) {
    double* const corners = worker.scratch<double>(std::ssize(tiles));
    std::ranges::transform(tiles, corners, [](const auto& each) { return each(0, 0); });
    total(0, 0) += std::accumulate(corners, corners + tiles.size(), 0.0);
  }
};

class TileRuntime : public testing::Test {
 protected:
  void SetUp() override { runtime(); }
};

TEST_F(TileRuntime, UsersTasksSeeTheirTilesAndOutliveTheirMatrices) {
  const Doubles total(1, 1);
  std::atomic<int> completed = 0;
  {
    const Doubles a = Doubles(50, 9, {4, 5}).from(2, 1);
    EXPECT_EQ(a.tile_rows(), 13);
    EXPECT_EQ(a(12, 1).rows() * a(12, 1).columns(), 8);
    for (Index e = 0; e < 26; ++e)
      submit<Number2d>({.on_completion = [&] { ++completed; }}, a(e % 13, e / 13), 1000);
    submit<SumCorners>(a, total);
  }
  EXPECT_EQ(values_of(total).front(), 2 * (2 + 4 * 78) + 13 * (1000 + 5000));
  EXPECT_EQ(completed, 26);
}

TEST_F(TileRuntime, CallsReturnBeforeTheirTasksRun) {
  const Doubles a(20, 20, {8, 8});
  std::promise<void> go;
  tile::set(0, 4, a);
  submit<Act>(a(0, 0), [start = go.get_future().share()](Worker&) { start.wait(); });
  tile::potrf(a.hermitian(Uplo::Lower));
  std::future<double> logarithm = tile::log_determinant(a);
  EXPECT_EQ(logarithm.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  go.set_value();
  EXPECT_DOUBLE_EQ(logarithm.get(), 20 * std::log(4));
}

TEST_F(TileRuntime, ATaskRunsOnTheWorkerThatItNames) {
  const std::vector<DeviceKind> kinds = runtime().workers();
  for (int number = 0; number < std::ssize(kinds); ++number) {
    int found = -1;
    const auto note = [&] {
      submit<Act>({.worker = number}, Doubles(1, 1), [&](Worker& worker) { found = worker.number(); });
    };
    if (kinds[number] != DeviceKind::Cpu) {
      EXPECT_TRUE(is_refused("has a body for", note));
      continue;
    }
    note();
    runtime().wait();
    EXPECT_EQ(found, number);
  }
}

TEST_F(TileRuntime, TheFirstExceptionReachesTheWaitAndItsResultsAreNan) {
  const Doubles a(4, 4, {2, 2});
  const Doubles b(4, 4, {2, 2});
  tile::set(1, 1, a);
  submit<Act>(a(1, 0), [](Worker&) { throw std::domain_error("first"); });
  submit<Act>(Doubles(1, 1), [](Worker&) { throw std::range_error("second"); });
  tile::gemm(1, a, a.adjoint(), 0, b);
  EXPECT_THROW(runtime().wait(), std::domain_error);
  const std::vector<double> values = values_of(b);
  EXPECT_EQ(values.front(), 4);
  EXPECT_TRUE(std::isnan(values.back()));
  submit<Act>(a(0, 0), [](Worker&) { runtime().wait(); });
  EXPECT_TRUE(is_refused("a task cannot", [] { runtime().wait(); }));
}

TEST_F(TileRuntime, WrappedArraysMayBeChangedAfterAWait) {
  std::vector<double> values(300 * 300, 1);
  const Doubles a = Doubles::wrap(values.data(), 300, 300, 300);
  const Doubles b(300, 300);
  for (const double value : {1, 2}) {
    std::ranges::fill(values, value);
    tile::gemm(1, a, a, 0, b);
    EXPECT_EQ(values_of(b).back(), 300 * value * value);
  }
}

TEST_F(TileRuntime, MatricesOutliveARuntimeThatIsStartedAgain) {
  const Doubles a(tile::Structure::Hermitian, Uplo::Lower, 5, {2, 2});
  tile::set(1, 3, a);
  stop_runtime();
  EXPECT_TRUE(std::string_view(error_from([&] { tile::potrf(a); }).what()).contains("Runtime"));
  {
    const tile::Runtime other({.cpu_workers = 1, .gpus = 0, .scheduler = "eager"});
    EXPECT_EQ(other.workers().size(), 1);
    EXPECT_EQ(error_from([] { tile::Runtime({.cpu_workers = 2}); }).argument(), "options");
    EXPECT_EQ(tile::norm(tile::Norm::One, a).get(), 7);
  }
  EXPECT_EQ(error_from([] { tile::Runtime({.scheduler = "quickest"}); }).argument(), "scheduler");
  EXPECT_EQ(error_from([] { tile::Runtime({.cpu_workers = 0}); }).argument(), "cpu_workers");
}

TEST_F(TileRuntime, JoinsTheCallersStarPuAndLeavesItRunning) {
  stop_runtime();
  const auto function = [](const char* name) { return dlsym(RTLD_DEFAULT, name); };
  ASSERT_EQ(reinterpret_cast<int (*)(void*)>(function("starpu_init"))(nullptr), 0);
  const Doubles a(9, 9, {4, 4});
  runtime();
  tile::set(0, 2, a);
  EXPECT_EQ(tile::norm(tile::Norm::One, a).get(), 2);
  stop_runtime();
  EXPECT_NE(reinterpret_cast<int (*)()>(function("starpu_is_initialized"))(), 0);
  reinterpret_cast<void (*)()>(function("starpu_shutdown"))();
}

TEST_F(TileRuntime, OpenBlasIsSerialOnlyWhileTasksArePending) {
  const auto threads = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_num_threads"));
  if (threads == nullptr) GTEST_SKIP() << "the BLAS is not OpenBLAS";
  runtime().wait();
  const int before = threads();
  int in_task = 0;
  submit<Act>(Doubles(1, 1), [&](Worker&) { in_task = threads(); });
  runtime().wait();
  EXPECT_EQ(in_task, 1);
  EXPECT_EQ(threads(), before);
}

TEST_F(TileRuntime, MoreTasksThanMayBePendingAtOnce) {
  const Doubles one(1, 1);
  const Doubles total(1, 1);
  tile::set(1, 1, one);
  // Some clear new tiles first, and each holds the last reference to a matrix.
  for (int task = 0; task < 25'000; ++task) {
    const Doubles zeros(2, 1, {1, 1});
    submit<SumCorners>({.on_completion = [zeros] {}}, task % 100 == 0 ? zeros : one, total);
  }
  EXPECT_EQ(values_of(total).front(), 24'750);
}

TEST_F(TileRuntime, MisuseIsRefusedByName) {
  const Doubles a(6, 6, {2, 2});
  const Doubles b(6, 5, {2, 2});
  std::vector<double> values(36);
  const Doubles wrapped = Doubles::wrap(values.data(), 6, 6, 6);
  EXPECT_TRUE(is_refused("gemm: c = 6 x 6, but must be 6 x 5", [&] { tile::gemm(1, a, b, 0, wrapped); }));
  EXPECT_TRUE(is_refused("overlaps a", [&] { tile::gemm(1, a, wrapped, 0, a); }));
  EXPECT_TRUE(is_refused("potrf: a = a general view, but must be Hermitian", [&] { tile::potrf(a); }));
  EXPECT_TRUE(is_refused("scalar type", [&] { tile::copy(a, tile::Matrix<float>(6, 6)); }));
  EXPECT_TRUE(is_refused("be real", [&] { tile::set({0, 1}, 0, a); }));
  EXPECT_TRUE(is_refused("const array",
                         [&] { tile::set(0, 0, Doubles::wrap(std::as_const(values).data(), 6, 6, 6)); }));
  EXPECT_TRUE(is_refused("ld = 5", [&] { Doubles::wrap(values.data(), 6, 6, 5); }));
  EXPECT_TRUE(is_refused("lie within", [&] { std::ignore = a(3, 0); }));
  EXPECT_TRUE(is_refused("triangle", [&] { std::ignore = a.hermitian(Uplo::Lower)(0, 1); }));
  EXPECT_TRUE(is_refused("one tile", [&] { submit<Number2d>(a, 1); }));
  EXPECT_TRUE(is_refused("of an LQ", [&] { tile::unmlq(Side::Left, Op::NoTrans, tile::geqrf(a), b); }));
  EXPECT_TRUE(is_refused("GB", [] { tile::set(0, 0, Doubles(1 << 30, 1 << 30)); }));
  EXPECT_TRUE(is_refused("empty", [&] { submit<SumCorners>(a.from(6, 0), b(0, 0)); }));
  EXPECT_TRUE(is_refused("be real", [&] {
    submit<tile::Gemm>(Number(0, 1), a(0, 0), a(0, 1), 0, b(0, 0));
    runtime().wait();
  }));
  EXPECT_TRUE(is_refused("must be 2 x 2", [&] {
    submit<tile::Gemm>(1, a(0, 0), a(0, 1), 0, b(0, 2));
    runtime().wait();
  }));
}

TEST_F(TileRuntime, TwoMatricesOnOneArrayMustNotMeet) {
  std::vector<double> values(36);
  const auto rows = [&](Index first, Index count) {
    return Doubles::wrap(values.data() + first, count, 6, 6);
  };
  tile::set(1, 1, rows(0, 3));
  tile::set(2, 2, rows(3, 3));
  EXPECT_TRUE(is_refused("wrap the same entries", [&] { tile::norm(tile::Norm::Max, rows(2, 1)); }));
  double four = 4;
  tile::set(1, 1, rows(0, 3));
  EXPECT_TRUE(is_refused(
      "posv: two", [&] { tile::posv(Doubles::wrap(&four, 1, 1, 1).hermitian(Uplo::Lower), rows(0, 1)); }));
  EXPECT_EQ(four, 4);
  EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0.0), 54);
}

TEST_F(TileRuntime, OneCallsFromSeveralThreadsKeepTheirOwnFailures) {
  submit<Act>(Doubles(1, 1), [](Worker&) { throw std::domain_error("not theirs"); });
  std::array<Info, 4> found{};
  {
    std::array<std::jthread, 4> threads;
    for (int number = 0; number < 4; ++number) {
      threads.at(number) = std::jthread([&, number] {
        std::vector<double> a(40'000);
        for (Index j = 0; j < 200; ++j) a[j * 201] = j + 1 == Index{50} * number ? -1 : 1;
        found.at(number) = tile::lapack::potrf(Uplo::Lower, 200, a.data(), 200);
      });
    }
  }
  EXPECT_EQ(found, (std::array{0, 50, 100, 150}));
  EXPECT_THROW(runtime().wait(), std::domain_error);
}

TEST_F(TileRuntime, AFailureReachesItsThreadThoughAnotherWaitedFirst) {
  tile::potrf(Doubles(tile::Structure::Hermitian, Uplo::Lower, 3));
  std::jthread([] { EXPECT_EQ(failure_at_wait(), 1); }).join();
  EXPECT_EQ(failure_at_wait(), 1);
  runtime().wait();
}

TEST_F(TileRuntime, AForkedChildIsRefused) {
  const pid_t child = fork();
  if (child == 0) {
    double one = 1;
    _exit(error_from([&] { tile::lapack::potrf(Uplo::Lower, 1, &one, 1); }).kind() == Error::Kind::Unavailable
              ? 0
              : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(TileRuntime, ColumnsMayBeGigabytesApart) {
  constexpr Index ld = (Index{1} << 30) + 1;
  constexpr std::size_t bytes = (ld + 2) * sizeof(double);
  void* const memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) GTEST_SKIP() << "no room for 2^30 entries";
  auto* const a = static_cast<double*>(memory);
  std::tie(a[0], a[1], a[ld + 1]) = std::tuple(4, 2, 10);
  EXPECT_EQ(tile::lapack::potrf(Uplo::Lower, 2, a, ld), 0);
  EXPECT_EQ(a[ld + 1], 3);
  munmap(memory, bytes);
}

TEST_F(TileRuntime, MeasuringTheBusesLeavesTheCallersGpuMemory) {
  if (!has_gpu()) GTEST_SKIP() << "there is no GPU worker";
  stop_runtime();
  Buffer<double> four(Queue::cuda(), std::vector<double>{4});
  setenv("STARPU_BUS_CALIBRATE", "1", 1);
  EXPECT_EQ(tile::lapack::potrf(Uplo::Lower, 1, four.data(), 1), 0);
  unsetenv("STARPU_BUS_CALIBRATE");
  EXPECT_EQ(four.to_host().front(), 2);
}

TEST_F(TileRuntime, AWrappedGpuArrayFollowsItsStream) {
  if (!has_gpu()) GTEST_SKIP() << "there is no GPU worker";
  constexpr Index n = 4096;
  const Queue queue = Queue::cuda();
  Buffer<double> ones(queue, std::vector<double>(n * n, 1));
  Buffer<double> result(queue, std::vector<double>(n * n, 0));
  const auto matrix = [](Buffer<double>& buffer) {
    return MatrixBatch<double>::packed(buffer.data(), n, n, 1);
  };
  for (int turn = 0; turn < 8; ++turn)
    gemm(queue, Op::NoTrans, Op::NoTrans, 1, matrix(ones), matrix(ones), 1, matrix(result));
  EXPECT_EQ(tile::norm(tile::Norm::Max, Doubles::wrap(result.data(), n, n, n)).get(), 8 * n);
  runtime().wait();
}

TEST_F(TileRuntime, AGpuThatHoldsAQuarterOfTheMatrix) {
  if (!has_gpu()) GTEST_SKIP() << "there is no GPU worker";
  constexpr Index n = 8192;
  stop_runtime();
  const tile::Runtime limited({.gpu_mebibytes = n * n * sizeof(double) / 4 >> 20});
  Random random(Precision::D, 1);
  std::vector<double> given(n * (n + 1));
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i <= j; ++i) given[i + j * n] = given[j + i * n] = i == j ? 400 : random.real(-1, 1);
  }
  const Doubles a = Doubles::wrap(std::as_const(given).data(), n, n, n);
  const Doubles ones(n, 1);
  tile::set(1, 1, ones);
  for (int method = 0; method < 3; ++method) {
    std::vector<double> copy = given;
    const Doubles factors = Doubles::wrap(copy.data(), n, n, n);
    const Doubles x(n, 1);
    tile::symm(Side::Left, 1, a.symmetric(Uplo::Upper), ones, 0, x);
    if (method == 0) tile::posv(factors.hermitian(Uplo::Lower), x);
    if (method == 1) tile::gesv(factors, tile::Matrix<Pivot>(n, 1), x);
    if (method == 2) tile::gels(factors, x);
    tile::add(-1, ones, 1, x);
    EXPECT_LT(tile::norm(tile::Norm::Max, x).get(), 1e-12) << method;
    limited.wait();
  }
}

}  // namespace
}  // namespace basalt::test
