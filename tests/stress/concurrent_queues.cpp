// Threads that each make a queue and use it, from the first moment on. It is a program of its own, without
// OpenMP's threads, because ThreadSanitizer cannot see how those synchronise.
#include <basalt/basalt.h>
#include <basalt/basalt.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <future>
#include <latch>
#include <string_view>
#include <vector>

namespace basalt::test {
namespace {

using Values = std::vector<double>;

constexpr Index count = 11;

Values sample(Index size) {
  Values values(size);
  for (Index i = 0; i < size; ++i) values[i] = std::sin(static_cast<double>(i * i + 1));
  return values;
}

/// Goes through a routine of each family, and returns the right-hand sides that they all worked on.
Values work(Index n) {
  const Queue queue = Queue::cpu(1);
  std::vector<Pivot> pivots(n * count);
  std::vector<Info> info(count);
  Values x = sample(n * count);
  const auto b = MatrixBatch<double>::packed(x.data(), n, 1, count);
  const auto matrices = [&](Values& values) {
    return MatrixBatch<double>::packed(values.data(), n, n, count);
  };

  Values a = sample(n * n * count);
  Values product(a.size());
  gemm<double>(queue, Op::NoTrans, Op::Trans, 1, matrices(a), matrices(a), 0, matrices(product));
  gesv(queue, matrices(a), VectorBatch<Pivot>::packed(pivots.data(), n, count), b, info);
  gels(queue, Op::NoTrans, matrices(product), b, info);

  Values band = sample(band_rows(2, 2) * n * count);
  const auto diagonal = [&](Index size) {
    return VectorBatch<double>{strided(band.data() + size, n, count), size};
  };
  gtsv(queue, {diagonal(n - 1), diagonal(n), diagonal(n - 1)}, b, info);
  gbsv(queue, BandBatch<double>::interleaved(band.data(), n, 2, 2, count),
       VectorBatch<Pivot>::interleaved(pivots.data(), n, count), b, info);
  return x;
}

bool keeps_its_own_error(int thread) {
  basalt_queue queue = nullptr;
  return basalt_queue_create_cpu(-1 - thread, &queue) == -1 &&
         std::string_view(basalt_last_error()).contains(std::to_string(-1 - thread));
}

void compare_with_serial_runs() {
  constexpr int threads = 6;
  const auto order_of = [](int thread) { return Index{3} << thread; };
  std::latch start(threads);
  std::vector<std::future<Values>> results(threads);
  for (int thread = 0; thread < threads; ++thread) {
    results[thread] = std::async(std::launch::async, [&, thread] {
      start.arrive_and_wait();
      const Values x = work(order_of(thread));
      return keeps_its_own_error(thread) ? x : Values();
    });
  }
  for (int thread = 0; thread < threads; ++thread) {
    const Values concurrent = results[thread].get();
    if (concurrent != work(order_of(thread)))
      throw std::runtime_error("a thread's results differ from a serial run's");
  }
}

}  // namespace
}  // namespace basalt::test

int main() try { basalt::test::compare_with_serial_runs(); } catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
