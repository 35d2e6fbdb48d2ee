// The solve command: all that does not depend on the method.
#include <basalt/error.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>
#include <system_error>
#include <utility>

#include "commands.hpp"
#include "matrix_market.hpp"
#include "memory.hpp"
#include "message.hpp"
#include "method.hpp"

namespace basalt::cli {
namespace {

struct System {
  Structure structure;
  SparseMatrix a;
  /// Empty if no file gave it.
  SparseMatrix b;
};

void protect(const std::optional<std::string>& input, const std::optional<std::string>& output,
             std::string_view what) {
  std::error_code ignored;
  if (input && output && std::filesystem::is_regular_file(*input, ignored) &&
      std::filesystem::equivalent(*input, *output, ignored))
    fail("{}: {}; name another output file", printable(*output), what);
}

void protect_inputs(const SolveOptions& options) {
  protect(options.a_path, options.x_path, "the solution would overwrite the matrix");
  for (const auto& path : {options.tiles.timeline_path, options.tiles.graph_path}) {
    protect(options.a_path, path, "the profile would overwrite the matrix");
    protect(options.b_path, path, "the profile would overwrite the right-hand sides");
  }
}

/// Two outputs in one file would leave only the later.
void keep_outputs_apart(const SolveOptions& options) {
  std::vector<std::filesystem::path> seen;
  for (const auto& path : {options.x_path, options.tiles.timeline_path, options.tiles.graph_path}) {
    if (!path || *path == "/dev/null") continue;
    std::error_code ignored;
    const std::filesystem::path place =
        std::filesystem::weakly_canonical(std::filesystem::absolute(*path, ignored), ignored);
    if (!place.empty() && std::ranges::contains(seen, place))
      fail("{}: two outputs would share this file; name another", printable(*path));
    seen.push_back(place);
  }
}

Queue open_queue(DeviceKind kind) {
  try {
    return queue_on(kind);
  } catch (const Error& error) {
    fail("--device {} is not available ({})", to_string(kind), error.what());
  }
}

System read_system(const SolveOptions& options) {
  MatrixFile a = read_matrix_market(options.a_path);
  MatrixFile b = options.b_path ? read_matrix_market(*options.b_path) : MatrixFile{};
  if (options.b_path && b.matrix.rows != a.matrix.rows) {
    fail("{} is {} x {} and {} is {} x {}, but they must have the same number of rows",
         printable(options.a_path), a.matrix.rows, a.matrix.columns, printable(*options.b_path),
         b.matrix.rows, b.matrix.columns);
  }
  return {.structure = {.name = printable(options.a_path),
                        .m = a.matrix.rows,
                        .n = a.matrix.columns,
                        .band = bandwidths(a.matrix),
                        .nrhs = options.b_path ? b.matrix.columns : 1,
                        .is_complex = a.header.field == Field::Complex || b.header.field == Field::Complex},
          .a = std::move(a.matrix),
          .b = std::move(b.matrix)};
}

void require_memory(const Device& device, const Method& method, const Structure& structure, Index count) {
  const std::string subject =
      fmt::format("{}: solving {} {} system with m = {}, n = {}, kl = {}, ku = {} and nrhs = {}",
                  structure.name, count == 1 ? "a" : fmt::format("{} copies of a", count), method.storage,
                  structure.m, structure.n, structure.band.kl, structure.band.ku, structure.nrhs);
  const double batch = method.bytes(structure) * static_cast<double>(count);
  // The host holds one more copy to upload, B and X, a column of the residual, and every copy's info.
  const double rows = static_cast<double>(structure.m) + static_cast<double>(structure.n);
  const double host = method.bytes(structure) +
                      rows * (static_cast<double>(structure.nrhs) * sizeof(Number) + sizeof(Wide)) +
                      static_cast<double>(count) * sizeof(Info);
  const bool on_host = device.kind == DeviceKind::Cpu;
  if (!on_host) require_device_memory(device, batch, subject);
  require_host_memory(on_host ? host + batch : host, subject);
}

Report describe(const SolveOptions& options, const Queue& queue, const Structure& structure,
                const Solution& solution, double residual) {
  Report report{{"method", std::string(to_string(solution.problem.routine))},
                {"m", structure.m},
                {"n", structure.n},
                {"kl", structure.band.kl},
                {"ku", structure.band.ku},
                {"nrhs", structure.nrhs},
                {"device", to_string(options.device)},
                {"count", options.count},
                {"variant", options.is_tiled ? "tiles" : to_string(chosen_variant(queue, solution.problem))},
                {"residual", residual}};
  if (solution.logabsdet) report.push_back({"logabsdet", static_cast<double>(*solution.logabsdet)});
  report.push_back({"seconds", solution.seconds});
  return report;
}

void warn_if_inaccurate(const Structure& structure, double residual) {
  constexpr double half_the_digits = 1e-8;
  if (residual <= half_the_digits) return;
  fmt::print(stderr,
             "basalt: warning: {}: the residual is {:.1e}; the solution underflowed or the factors grew\n",
             structure.name, residual);
}

void warn_if_nearly_singular(const Structure& structure, double least_condition) {
  constexpr double two_digits_left = 1e14;
  if (least_condition <= two_digits_left) return;
  fmt::print(stderr,
             "basalt: warning: {}: the matrix is singular to working precision: its condition number is at "
             "least {:.0e}\n",
             structure.name, least_condition);
}

}  // namespace

void solve(const SolveOptions& options, Style style) {
  const std::unique_ptr<Tiles> tiles =
      options.is_tiled ? Tiles::start(options.device, options.tiles) : nullptr;
  if (options.is_tiled && !tiles) return;
  protect_inputs(options);
  keep_outputs_apart(options);
  const Queue queue = open_queue(options.device);
  if (tiles) tiles->check_workers();
  auto [structure, a, given_b] = read_system(options);
  structure.tiles = tiles.get();
  const Method& method = pick_method(structure);
  require_memory(queue.device(), method, structure, options.count);

  const int exponent = scale_into_safe_range(a, given_b);
  const DenseMatrix b = options.b_path ? to_dense(given_b) : row_sums(a);
  if (!std::ranges::all_of(b.values, is_finite)) {
    fail("{}: the sum of a row overflows double precision; give a right-hand side", structure.name);
  }
  Solution solution = method.solve(queue, structure, a, b, options.count);
  if (!std::ranges::all_of(solution.x.values, is_finite)) {
    fail("{}: the solution overflows double precision", structure.name);
  }
  if (solution.logabsdet)
    *solution.logabsdet -= static_cast<Wide>(structure.n * exponent) * std::numbers::ln2_v<Wide>;
  const double residual = relative_residual(a, solution.x, b);
  const bool has_exact_solution = structure.m <= structure.n || !options.b_path;
  if (has_exact_solution) warn_if_inaccurate(structure, residual);
  warn_if_nearly_singular(structure, cancellation(a, solution.x, b));

  if (tiles) tiles->write_profile();

  // The old file is replaced last, when nothing else can fail.
  std::optional<OutputFile> output;
  if (options.x_path) {
    write_matrix_market(output.emplace(*options.x_path), solution.x,
                        structure.is_complex ? Field::Complex : Field::Real);
    output->finish();
  }
  print(output && output->is_standard_output() ? stderr : stdout,
        describe(options, queue, structure, solution, residual), style);
  if (output) output->commit();
}

}  // namespace basalt::cli
