// Solves batches of convection–diffusion problems on the best device, and with LAPACK on every CPU thread.
#include <basalt/basalt.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <limits>
#include <utility>
#include <vector>

#include "channels.hpp"
#include "error.hpp"
#include "lapack.hpp"
#include "parallel.hpp"

namespace demo {
namespace {

using basalt::Queue;

struct Outcome {
  double milliseconds = std::numeric_limits<double>::infinity();
  double error = 0;
};

struct Systems {
  basalt::BandBatch<double> a;
  basalt::VectorBatch<basalt::Pivot> pivots;
  basalt::MatrixBatch<double> b;
  std::span<basalt::Info> info;
};

void solve_with_basalt(const Queue& queue, const Systems& systems) {
  basalt::gbsv(queue, systems.a, systems.pivots, systems.b, systems.info);
  queue.sync();
}

void solve_with_lapack(const Queue& cpu, const Systems& systems) {
  basalt::bench::for_each_member(cpu.device().processors, std::ssize(systems.info), [&](Index member) {
    const auto at = [&](const auto& view) { return view.members.first + member * view.members.stride; };
    systems.info[member] = basalt::bench::Lapack<double>::gbsv(
        systems.a.columns, systems.a.kl, systems.a.ku, 1, at(systems.a), at(systems.pivots), at(systems.b));
  });
}

/// The best time of a few solves whose data is already on the device, and the largest relative error.
Outcome measure(const Queue& queue, const Channels& channels, void (*solve)(const Queue&, const Systems&)) {
  const Index n = channels.grid.points();
  const Index width = channels.grid.width;
  const Index count = channels.count;
  basalt::Buffer<double> a(queue, std::ssize(channels.matrices));
  basalt::Buffer<double> b(queue, n * count);
  basalt::Buffer<basalt::Pivot> pivots(queue, n * count);
  basalt::Buffer<basalt::Info> info(queue, count);
  const Systems systems{basalt::BandBatch<double>::packed(a.data(), n, width, width, count),
                        basalt::VectorBatch<basalt::Pivot>::packed(pivots.data(), n, count),
                        basalt::MatrixBatch<double>::packed(b.data(), n, 1, count), info};

  Outcome outcome;
  for (int run = 0; run < 4; ++run) {
    basalt::copy(queue, channels.matrices.data(), a.data(), a.size());
    basalt::copy(queue, channels.initial.data(), b.data(), b.size());
    queue.sync();
    const auto start = std::chrono::steady_clock::now();
    solve(queue, systems);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    outcome.milliseconds = std::min(outcome.milliseconds, time.count());
  }
  const std::vector<double> solution = b.to_host();
  for (std::size_t i = 0; i < solution.size(); ++i) {
    outcome.error = basalt::bench::larger(outcome.error, std::abs(solution[i] / channels.exact[i] - 1));
  }
  return outcome;
}

Queue best_queue() {
  for (const basalt::Device& device : basalt::devices()) {
    if (device.kind == basalt::DeviceKind::Cuda) return Queue::cuda(nullptr, device.index);
  }
  return Queue::cpu();
}

bool run() {
  // The matrices' condition numbers are below 10⁴.
  constexpr double tolerance = 1e-11;
  const Queue queue = best_queue();
  const Queue cpu = Queue::cpu();
  basalt::bench::set_lapack_threads(1);

  fmt::print("One implicit convection-diffusion step for each of many flow speeds, in double precision.\n");
  fmt::print("Errors are relative to the exact solution of the discrete problem.\n\n");
  fmt::print("Basalt: {} ({})\n", queue.device().name, queue.device().architecture);
  fmt::print("LAPACK: {}; CPU threads: {}\n\n", basalt::bench::lapack_description(), cpu.device().processors);
  fmt::print("{:>8} {:>5} {:>6} {:>8} {:>10} {:>10} {:>9} {:>13} {:>13}\n", "grid", "n", "kl=ku", "systems",
             "Basalt ms", "LAPACK ms", "speed-up", "Basalt error", "LAPACK error");

  bool accurate = true;
  for (const auto& [grid, count] :
       {std::pair{Grid{256, 1}, 4096}, {Grid{64, 4}, 4096}, {Grid{32, 16}, 1024}}) {
    const Channels channels = make_channels(grid, count);
    const Outcome own = measure(queue, channels, solve_with_basalt);
    const Outcome peer = measure(cpu, channels, solve_with_lapack);
    fmt::print("{:>8} {:5} {:6} {:8} {:10.2f} {:10.2f} {:8.1f}x {:13.1e} {:13.1e}\n",
               fmt::format("{} x {}", grid.length, grid.width), grid.points(), grid.width, count,
               own.milliseconds, peer.milliseconds, peer.milliseconds / own.milliseconds, own.error,
               peer.error);
    accurate = accurate && own.error <= tolerance;
  }
  if (!accurate) fmt::print(stderr, "basalt-demo: an error is not within {}\n", tolerance);
  return accurate;
}

}  // namespace
}  // namespace demo

int main() try { return demo::run() ? EXIT_SUCCESS : EXIT_FAILURE; } catch (const std::exception& error) {
  std::cerr << "basalt-demo: " << error.what() << '\n';
  return EXIT_FAILURE;
}
