#include <CLI/CLI.hpp>

#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>

#include "benchmark.hpp"

int main(int argc, char** argv) try {
  basalt::bench::Options options;
  std::string device = "cpu";
  std::string op = "N";

  CLI::App app("Times Basalt on a list of cases, checks each result, and prints CSV.", "basalt-bench");
  app.add_option("--cases", options.cases, "CSV with the columns routine,prec,m,n,k,kl,ku,nrhs,batch")
      ->required()
      ->type_name("FILE");
  app.add_option("--device", device, "Where to run")
      ->check(CLI::IsMember({"cpu", "cuda", "openmp"}))
      ->capture_default_str();
  app.add_option("--threads", options.threads, "CPU threads for Basalt and for its peer; 0 takes all")
      ->check(CLI::Range(0, 4096));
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
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    constexpr int usage_status = 2;
    return app.exit(error) == 0 ? 0 : usage_status;
  }

  if (device == "cuda") options.device = basalt::DeviceKind::Cuda;
  if (device == "openmp") options.device = basalt::DeviceKind::OpenMp;
  options.op = static_cast<basalt::Op>(op.front());
  options.variants = options.variants || !options.kernels.empty();
  return basalt::bench::run_benchmark(options) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << "basalt-bench: " << error.what() << '\n';
  return EXIT_FAILURE;
}
