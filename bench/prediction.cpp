// Linked with the tile library, this times algorithms and records a model. Linked with the simulated one, it
// predicts their times from a model.
#include <basalt/tile.hpp>

#include <fmt/os.h>
#include <CLI/CLI.hpp>

namespace basalt::bench {
namespace {

struct Options {
  std::vector<std::string> routines{"potrf", "symm", "gelqf"};
  std::vector<Index> orders{16384};
  tile::RuntimeOptions runtime;
  std::optional<std::string> saved_model;
  bool prints_profile = false;
};

/// Of the second call, on tiles that already lie where the first left them.
tile::Profile profile_of(const tile::Runtime& runtime, const std::string& routine, Index n) {
  using Doubles = tile::Matrix<double>;
  const Doubles a = routine == "gelqf" ? Doubles(n, n) : Doubles(tile::Structure::Hermitian, Uplo::Lower, n);
  const Doubles b(n, n);
  const Doubles c(n, n);
  // The first call chooses the tiles.
  if (routine == "gelqf") tile::gelqf(a);
  tile::Profile profile;
  for (int call = 0; call < 2; ++call) {
    tile::set(0.7, static_cast<double>(n), a);
    if (routine == "symm") tile::set(0.3, 1.1, b);
    runtime.start_profile();
    if (routine == "potrf") tile::potrf(a);
    if (routine == "symm") tile::symm(Side::Left, 1, a, b, 0, c);
    if (routine == "gelqf") tile::gelqf(a);
    profile = runtime.finish_profile();
    runtime.wait();
  }
  return profile;
}

int run(int argc, char** argv) {
  Options options;
  CLI::App app("Times tile algorithms on a real or a simulated machine, and prints CSV.");
  app.add_option("routines", options.routines, "What to time (default: all)")
      ->check(CLI::IsMember(options.routines));
  app.add_option("-n", options.orders, "The orders of the matrices")
      ->check(CLI::Range(1, 1 << 24))
      ->delimiter(',')
      ->allow_extra_args(false)
      ->capture_default_str();
  app.add_option("--model", options.runtime.model, "Recorded times of tasks")->type_name("FILE");
  app.add_option("--save", options.saved_model, "Write a model of this run")->type_name("FILE");
  app.add_option("--gpus", options.runtime.gpus, "How many GPUs");
  app.add_option("--cpus", options.runtime.cpu_workers, "How many CPU workers");
  app.add_flag("--profile", options.prints_profile, "Print each call's profile");
  CLI11_PARSE(app, argc, argv);

  const tile::Runtime runtime(options.runtime);
  std::vector<tile::Profile> profiles;
  fmt::print("routine,n,ms\n");
  for (const std::string& routine : options.routines) {
    for (const Index n : options.orders) {
      const tile::Profile& profile = profiles.emplace_back(profile_of(runtime, routine, n));
      fmt::print("{},{},{:.2f}\n", routine, n, 1e3 * profile.seconds);
      if (options.prints_profile) fmt::print(stderr, "{}", tile::to_table(profile));
    }
  }
  if (options.saved_model) {
    auto file = fmt::output_file(*options.saved_model);
    file.print("{}", tile::to_model(profiles));
    file.close();
  }
  return 0;
}

}  // namespace
}  // namespace basalt::bench

int main(int argc, char** argv) {
  try {
    return basalt::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::ignore = std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
  }
}
