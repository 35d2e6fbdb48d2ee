#include <basalt/tile/mpi.hpp>
#include <basalt/tile/profile.hpp>

#include <fmt/os.h>
#include <malloc.h>
#include <CLI/CLI.hpp>

#include <fstream>

#include "ranks/contender.hpp"

namespace basalt::bench {
namespace {

struct Options {
  std::vector<std::string> routines{"gemm", "symm", "potrf", "getrf", "geqrf", "gelqf"};
  Index n = 16384;
  std::vector<Index> blocks{0};
  int runs = 1;
  bool is_peer = false;
  bool uses_gpus = false;
  bool prints_profile = false;
  std::optional<std::string> timeline_path;
};

double over_ranks(MPI_Op operation, double own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return own;
}

/// A line of /proc/self/status.
double resident_bytes(std::string_view name) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != name;) continue;
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

void forget_peak_of_memory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}

/// In units of n^3.
double flops_of(const std::string& routine) {
  if (routine == "potrf") return 1.0 / 3;
  if (routine == "getrf") return 2.0 / 3;
  return routine == "geqrf" || routine == "gelqf" ? 4.0 / 3 : 2;
}

/// In units of n^2 entries. Each step sends a column of tiles along the grid's rows, and a row down its
/// columns. QR's row is a sum, which is gathered first.
double modelled_traffic(const RankCase& problem) {
  const double along = problem.grid.columns - 1;
  const double down = problem.grid.rows - 1;
  if (problem.routine == "geqrf") return along / 2 + down;
  if (problem.routine == "gelqf") return along + down / 2;
  return (along + down) / (problem.is_product() ? 1 : 2);
}

/// Returns whether the result was right.
bool measure(const Options& options, const RankCase& problem, const tile::Runtime* runtime, int rank) {
  forget_peak_of_memory();
  const double memory_before = resident_bytes("VmRSS:");
  const auto contender = runtime == nullptr ? on_scalapack(problem) : on_tiles(problem, *runtime);
  const auto bytes_sent = [&] {
    return runtime == nullptr ? 0 : static_cast<double>(runtime->statistics().bytes_sent);
  };
  double seconds = std::numeric_limits<double>::infinity();
  double sent = 0;
  for (int run = 0; run < options.runs; ++run) {
    contender->restore_inputs();
    const double sent_before = bytes_sent();
    const bool is_profiled = runtime != nullptr && (options.prints_profile || options.timeline_path);
    if (is_profiled) runtime->start_profile();
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    contender->run();
    seconds = std::min(seconds, over_ranks(MPI_MAX, MPI_Wtime() - start));
    sent = over_ranks(MPI_SUM, bytes_sent() - sent_before);
    if (!is_profiled) continue;
    const tile::Profile profile = runtime->finish_profile();
    if (rank == 0 && options.prints_profile) fmt::print(stderr, "{}", tile::to_table(profile));
    if (rank == 0 && options.timeline_path)
      fmt::output_file(*options.timeline_path).print("{}", tile::to_timeline(profile));
  }
  const auto n = static_cast<double>(problem.n);
  const double matrix_bytes = n * n * sizeof(double);
  const double share =
      matrix_bytes * (problem.is_product() ? 3 : 1) / (problem.grid.rows * problem.grid.columns);
  const double memory = over_ranks(MPI_MAX, (resident_bytes("VmHWM:") - memory_before) / share);
  const std::optional<double> error = contender->error();
  if (rank == 0) {
    fmt::print("{},{},{},{}x{},{},{:.3f},{:.1f},{:.2f},{},{:.0f}\n",
               runtime == nullptr ? "scalapack" : "basalt", problem.routine, problem.n, problem.grid.rows,
               problem.grid.columns, contender->block(), seconds,
               flops_of(problem.routine) * n * n * n / seconds / 1e9, memory,
               error ? fmt::format("{:.1e},{:.0f}", *error, sent / 1e6) : ",",
               modelled_traffic(problem) * matrix_bytes / 1e6);
    std::ignore = std::fflush(stdout);
  }
  return error.value_or(0) < 30 * std::sqrt(n) * std::numeric_limits<double>::epsilon();
}

int run(const Options& options) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::array sides{0, 0};
  MPI_Dims_create(ranks, 2, sides.data());
  std::optional<tile::Runtime> runtime;
  if (!options.is_peer) {
    runtime.emplace(tile::RuntimeOptions{.gpus = options.uses_gpus ? std::nullopt : std::optional(0),
                                         .network = tile::over(MPI_COMM_WORLD)});
  }
  if (rank == 0) fmt::print("library,routine,n,grid,block,seconds,gflops,memory,error,mb_sent,mb_model\n");
  bool is_right = true;
  for (const std::string& routine : options.routines) {
    for (const Index block : options.blocks)
      is_right &= measure(options, {routine, options.n, block, {sides[1], sides[0]}},
                          runtime ? &*runtime : nullptr, rank);
  }
  return is_right ? 0 : 1;
}

int parse_and_run(int argc, char** argv) {
  Options options;
  CLI::App app("Times Basalt or ScaLAPACK over all ranks of an MPI job, and prints CSV.",
               "basalt-bench-ranks");
  app.add_option("routines", options.routines, "What to time (default: all)")
      ->check(CLI::IsMember(options.routines));
  app.add_option("-n", options.n, "The order of the matrices")
      ->check(CLI::Range(1, 1 << 24))
      ->capture_default_str();
  app.add_option("--blocks", options.blocks, "The sides of blocks or tiles to try")
      ->check(CLI::Range(0, 1 << 14))
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--runs", options.runs, "Timed calls, of which the fastest is printed")
      ->check(CLI::Range(1, 1000));
  CLI::Option* peer = app.add_flag("--scalapack", options.is_peer, "Time ScaLAPACK instead of Basalt");
  app.add_flag("--gpus", options.uses_gpus, "Use GPUs too")->excludes(peer);
  app.add_flag("--profile", options.prints_profile, "Print each call's profile")->excludes(peer);
  app.add_option("--timeline", options.timeline_path, "Write the last call's timeline")
      ->type_name("FILE")
      ->excludes(peer);
  CLI11_PARSE(app, argc, argv);
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, options.is_peer ? MPI_THREAD_FUNNELED : MPI_THREAD_MULTIPLE, &level);
  const int status = run(options);
  MPI_Finalize();
  return status;
}

}  // namespace
}  // namespace basalt::bench

int main(int argc, char** argv) {
  try {
    return basalt::bench::parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    std::ignore = std::fprintf(stderr, "basalt-bench-ranks: %s\n", error.what());
    return 1;
  }
}
