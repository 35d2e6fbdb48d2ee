#include <CLI/CLI.hpp>

#include <charconv>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <string>
#include <tuple>

#include "commands.hpp"
#include "message.hpp"

namespace basalt::cli {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

/// Lets "-" stand for a standard stream.
auto dash_as(const char* stream) {
  return [stream](const std::string& path) {
    if (path.empty()) throw CLI::ValidationError("the file name is empty");
    return path == "-" ? stream : path;
  };
}

/// CLI11 by itself would read "010" as 8, and a number that is too large as the largest.
std::string decimal_count(const std::string& text) {
  Index count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1) {
    throw CLI::ValidationError(excerpt(text) + " is not a whole number from 1 to 2^63 - 1");
  }
  return std::to_string(count);
}

int run(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "tune") become_tuner(argv);

  CLI::App app("Solves linear systems from Matrix Market files, on the CPU or a GPU.", "basalt");
  app.set_version_flag("--version", "basalt " BASALT_PROGRAM_VERSION);
  app.require_subcommand(0, 1);

  SolveOptions options;
  std::string device = to_string(options.device);
  CLI::App* solving = app.add_subcommand("solve", "Solve A X = B, by least squares if A is not square");
  CLI::App* inspecting = app.add_subcommand("inspect", "Print the sizes, band widths and norm of a matrix");
  CLI::App* listing = app.add_subcommand("devices", "List what this build can run on");
  app.add_subcommand("tune", "Find the fastest kernels for this machine");
  for (CLI::App* command : {solving, inspecting}) {
    command->add_option("A", options.a_path, "The matrix")
        ->required()
        ->type_name("FILE")
        ->transform(dash_as("/dev/stdin"));
  }
  solving->add_option("B", options.b_path, "The right-hand sides (default: A times a column of ones)")
      ->type_name("FILE")
      ->transform(dash_as("/dev/stdin"));
  solving->add_option("-o,--output", options.x_path, "Write the solution X to this file")
      ->type_name("FILE")
      ->transform(dash_as("/dev/stdout"));
  solving->add_option("--device", device, "Where to solve (default: cpu)")
      ->check(CLI::IsMember(device_names));
  CLI::Option* batch =
      solving->add_option("--batch", options.count, "Solve N copies in one call, to show throughput")
          ->type_name("N")
          ->transform(decimal_count);
  CLI::Option* tiled =
      solving
          ->add_flag("--tiled", options.is_tiled, "Solve as one dense matrix in tiles, on all cores or GPUs")
          ->excludes(batch);
  solving
      ->add_option("--tile", options.tiles.side,
                   "The side of the tiles (default: to suit the matrix and the machine)")
      ->type_name("N")
      ->transform(decimal_count)
      ->needs(tiled);
  solving->add_flag("--profile", options.tiles.prints_profile, "Print where the time went")->needs(tiled);
  for (const auto& [name, path, what] :
       {std::tuple{"--timeline", &options.tiles.timeline_path, "Write when each task ran, for Perfetto"},
        {"--graph", &options.tiles.graph_path, "Write the graph of tasks, for Graphviz"}})
    solving->add_option(name, *path, what)
        ->type_name("FILE")
        ->transform(dash_as("/dev/stdout"))
        ->needs(tiled);
  bool as_json = false;
  for (CLI::App* command : {solving, inspecting, listing}) command->add_flag("--json", as_json, "Print JSON");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : usage_status;
  }
  options.device = to_device_kind(device);
  const Style style = as_json ? Style::Json : Style::Text;
  if (solving->parsed()) {
    solve(options, style);
  } else if (inspecting->parsed()) {
    inspect(options.a_path, style);
  } else if (listing->parsed()) {
    list_devices(style);
  } else {
    fmt::print(stderr, "{}", app.help());
    return usage_status;
  }
  return 0;
}

int report_failure(const char* message) {
  std::ignore = std::fprintf(stderr, "basalt: %s\n", message);
  return failure_status;
}

}  // namespace
}  // namespace basalt::cli

int main(int argc, char** argv) {
  // These become errors of the write that caused them, so that a temporary file is removed.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  try {
    return basalt::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    return basalt::cli::report_failure("out of memory");
  } catch (const std::exception& error) {
    return basalt::cli::report_failure(error.what());
  }
}
