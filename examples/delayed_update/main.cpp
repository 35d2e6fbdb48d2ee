// Runs delayed updates through the ompBLAS drop-in, on Basalt's OpenMP queue, and in a CUDA graph. Checks
// each inverse against LAPACK, and prints the time of a cycle.
// Usage: basalt-delayed-update [ORBITALS DELAY WALKERS]
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <exception>
#include <string>

#include "cuda_graph.hpp"
#include "drop_in.hpp"
#include "on_queue.hpp"
#include "walkers.hpp"

namespace delayed_update {
namespace {

using basalt::Queue;

struct Case {
  Walker walker;
  int count;
};

/// Replays the cycle, prints a line, and returns whether the inverses were right before and after.
bool report(std::string_view way, const Case& row, Walkers& walkers, const std::function<void()>& replay,
            double error_before) {
  // The inverses' entries are below 1, and their condition numbers below 10.
  constexpr double tolerance = 1e-13;
  const double microseconds = walkers.replay_microseconds(replay);
  const double error = walkers.error();
  fmt::print("{:>8} {:>5} {:>7}  {:<14} {:>10.1f} {:>9.2f} {:>8.1e}\n", row.walker.n, row.walker.delay,
             row.count, way, microseconds, microseconds / row.walker.calls(), error);
  return error_before <= tolerance && error <= tolerance;
}

template <class Blas>
bool run(std::string_view way, const Case& row, const Queue& memory, Blas blas) {
  Walkers walkers(memory, row.walker, row.count);
  walkers.simulate(blas);
  return report(way, row, walkers, [&] { walkers.cycle().run(blas); }, walkers.error());
}

bool run_graph([[maybe_unused]] const Case& row) {
#ifdef BASALT_HAS_CUDA
  static const bool has_gpu =
      std::ranges::contains(basalt::devices(), basalt::DeviceKind::Cuda, &basalt::Device::kind);
  if (!has_gpu) return true;
  OnQueue<double> blas{Queue::cuda(), row.count, false};
  Walkers walkers(blas.queue, row.walker, row.count);
  walkers.simulate(blas);
  const double error = walkers.error();
  const auto launch = capture_graph([&](const Queue& queue) {
    blas.queue = queue;
    walkers.cycle().run(blas);
  });
  return report("CUDA graph", row, walkers, launch, error);
#else
  return true;
#endif
}

/// The queue whose buffers the drop-in can use.
Queue default_openmp_device() {
#ifdef BASALT_OFFLOAD_TO_GPUS
  if (omp_get_num_devices() > 0) return Queue::openmp();
#endif
  return Queue::cpu();
}

bool run_all(const std::vector<Case>& cases) {
  const Queue memory = default_openmp_device();
  const basalt::Device device = memory.device();
  fmt::print("ompBLAS runs on {}\n", device.name);
  fmt::print("orbitals delay walkers  way            us a cycle us a call    error\n");
  bool is_right = true;
  for (const Case& row : cases) {
    is_right &= run("ompBLAS", row, memory, DropIn{row.count});
    if (device.kind == basalt::DeviceKind::OpenMp) {
      is_right &= run("target regions", row, memory, OnQueue<double>{memory, row.count, true});
    }
    is_right &= run_graph(row);
  }
  return is_right;
}

/// 0 if the word is not a number.
int number_in(std::string_view word) {
  int number = 0;
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), number);
  return parsed.ptr == word.data() + word.size() ? number : 0;
}

}  // namespace
}  // namespace delayed_update

int main(int argc, char** argv) try {
  std::vector<delayed_update::Case> cases{{{96, 16}, 1024}, {{384, 32}, 128}, {{768, 32}, 64}};
  if (argc > 1) {
    const auto number = [&](int i) { return argc == 4 ? delayed_update::number_in(argv[i]) : 0; };
    if (number(2) < 1 || number(1) < number(2) || number(1) > 100'000 || number(3) < 1) {
      throw std::invalid_argument("expected ORBITALS DELAY WALKERS, with 1 <= DELAY <= ORBITALS <= 100000");
    }
    cases = {{{number(1), number(2)}, number(3)}};
  }
  if (!delayed_update::run_all(cases)) throw std::runtime_error("an inverse differs from LAPACK's");
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  fmt::print(stderr, "basalt-delayed-update: {}\n", error.what());
  return EXIT_FAILURE;
}
