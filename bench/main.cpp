#include <CLI/CLI.hpp>

#include <charconv>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <optional>
#include <string>
#include <tuple>

#include "benchmark.hpp"
#include "device_kinds.hpp"
#include "tuner/classes.hpp"
#include "tuner/tuner.hpp"

namespace basalt::bench {
namespace {

void add_device_options(CLI::App& app, DeviceKind& device, int& threads, const std::string& about_threads) {
  app.add_option_function<std::string>(
         "--device", [&](const std::string& name) { device = cli::to_device_kind(name); }, "Where to run")
      ->check(CLI::IsMember(cli::device_names))
      ->default_str("cpu");
  app.add_option("--threads", threads, about_threads + "; 0 takes all")->check(CLI::Range(0, 4096));
}

/// The exit status, if the program is to end here.
std::optional<int> parse(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    constexpr int usage_status = 2;
    return app.exit(error) == 0 ? 0 : usage_status;
  }
}

int benchmark_command(int argc, char** argv) {
  Options options;
  std::string op = "N";

  CLI::App app("Times Basalt on a list of cases, checks each result, and prints CSV.", "basalt-bench");
  app.add_option("--cases", options.cases, "CSV with the columns routine,prec,m,n,k,kl,ku,nrhs,batch")
      ->required()
      ->type_name("FILE");
  add_device_options(app, options.device, options.threads, "CPU threads for Basalt and for its peer");
  app.add_option("--runs", options.runs, "Least number of timed calls, whose median is printed")
      ->check(CLI::Range(1, 100'000))
      ->capture_default_str();
  app.add_option("--op", op, "The operation on A in gbtrs")
      ->check(CLI::IsMember({"N", "T", "C"}))
      ->capture_default_str();
  app.add_option("--tile", options.tile,
                 "The side of the tiles of large matrices; 0 leaves it to the library")
      ->check(CLI::Range(0, 32768));
  app.add_flag("--variants", options.variants, "Time every kernel variant that can run each case");
  app.add_option("--kernel", options.kernels, "Time only this kernel's variants; may be repeated")
      ->type_name("NAME");
  if (const std::optional<int> status = parse(app, argc, argv)) return *status;

  options.op = static_cast<Op>(op.front());
  options.variants = options.variants || !options.kernels.empty();
  return run_benchmark(options) ? EXIT_SUCCESS : EXIT_FAILURE;
}

std::string fault_in_budget(const std::string& text) {
  double seconds = 0;
  const char* end = text.data() + text.size();
  const bool is_good = std::from_chars(text.data(), end, seconds).ptr == end && seconds > 0;
  return is_good ? "" : "must be a positive number of seconds";
}

std::string fault_in_precisions(const std::string& text) {
  const bool is_good = !text.empty() && text.find_first_not_of("sdcz") == std::string::npos;
  return is_good ? "" : "must be some of the letters sdcz";
}

int tune_command(int argc, char** argv) {
  TuneOptions options;
  CLI::App app("Finds the fastest kernels for this machine, and saves them for all later queues.",
               "basalt tune");
  add_device_options(app, options.device, options.threads, "Tune for CPU queues with so many threads");
  app.add_option("--budget", options.budget_seconds,
                 "Stop after about this time; the next run goes on from there")
      ->type_name("SECONDS")
      ->check(fault_in_budget)
      ->capture_default_str();
  app.add_option("--routines", options.names, "Routines or whole families, with commas between")
      ->type_name("NAMES")
      ->delimiter(',')
      ->check(CLI::IsMember(tunable_names()))
      ->default_str("band");
  app.add_option("--precisions", options.precisions, "Some of the letters sdcz")
      ->type_name("LETTERS")
      ->check(fault_in_precisions)
      ->capture_default_str();
  app.add_flag("--restart", options.restart, "Forget earlier results for these routines and precisions");
  if (const std::optional<int> status = parse(app, argc, argv)) return *status;

  // This becomes an error of the write that caused it, so that the temporary file is removed.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  return tune(options);
}

}  // namespace
}  // namespace basalt::bench

int main(int argc, char** argv) {
  // `basalt tune` passes its arguments on to this program.
  const bool tunes = argc > 1 && std::string_view(argv[1]) == "tune";
  try {
    return tunes ? basalt::bench::tune_command(argc - 1, argv + 1)
                 : basalt::bench::benchmark_command(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << (tunes ? "basalt: " : "basalt-bench: ") << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
