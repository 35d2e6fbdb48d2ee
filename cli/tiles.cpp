#include "tiles.hpp"

#include <basalt/error.hpp>
#include <basalt/tile.hpp>

#include <algorithm>
#include <limits>

#include "job.hpp"
#include "message.hpp"
#include "output_file.hpp"
#include "progress.hpp"

namespace basalt::cli {
namespace {

/// What the first rank tells the others. One without a routine dismisses them.
struct Order {
  std::optional<Routine> routine{};
  bool is_complex = false;
  tile::Shape a{};
  tile::Shape b{};

  [[nodiscard]] double flops() const {
    const auto longer = static_cast<double>(std::max(a.rows, a.columns));
    const auto n = static_cast<double>(std::min(a.rows, a.columns));
    const double for_each_square = routine == Routine::Posv   ? n / 3
                                   : routine == Routine::Gesv ? 2 * n / 3
                                                              : 2 * (longer - n / 3);
    return (is_complex ? 4 : 1) * n * (n * for_each_square + 2 * longer * static_cast<double>(b.columns));
  }
};

void write_file(const std::string& path, const std::string& text) {
  OutputFile file(path);
  file.write(text);
  file.finish();
  file.commit();
}

class RunningTiles final : public Tiles {
 public:
  RunningTiles(DeviceKind device, TileOptions options, bool is_in_job)
      : device_(device),
        options_(std::move(options)),
        runtime_({.gpus = device == DeviceKind::Cuda ? std::nullopt : std::optional(0),
                  .network = is_in_job ? Job::network() : nullptr}) {}
  RunningTiles(const RunningTiles&) = delete;
  RunningTiles& operator=(const RunningTiles&) = delete;
  ~RunningTiles() override {
    if (runtime_.rank() == 0) std::ignore = pass_on({});
  }

  void check_workers() const override {
    if (device_ != DeviceKind::Cpu && device_ != DeviceKind::Cuda)
      fail("--tiled runs on --device cpu or cuda");
    const std::string idle = runtime_.idle_hardware();
    if (device_ != DeviceKind::Cpu && !std::ranges::contains(runtime_.workers(), device_))
      fail("--tiled has no worker on a GPU{}{}", idle.empty() ? "" : ": ", idle);
    if (!idle.empty()) fmt::print(stderr, "basalt: note: {}\n", idle);
  }

  Info solve(Routine routine, const MatrixBatch<double>& a, const MatrixBatch<double>& b) override {
    return lead(routine, a, b);
  }
  Info solve(Routine routine, const MatrixBatch<std::complex<double>>& a,
             const MatrixBatch<std::complex<double>>& b) override {
    return lead(routine, a, b);
  }

  void write_profile() const override {
    if (options_.timeline_path) write_file(*options_.timeline_path, tile::to_timeline(profile_));
    if (options_.graph_path) write_file(*options_.graph_path, tile::to_graph(profile_));
    if (options_.prints_profile) fmt::print(stderr, "{}", tile::to_table(profile_));
  }

  void follow() {
    for (Order order; order = pass_on({}), order.routine;)
      order.is_complex ? carry_out<std::complex<double>>(order, {}, {}) : carry_out<double>(order, {}, {});
  }

 private:
  /// Returns the first rank's.
  [[nodiscard]] Order pass_on(Order order) const {
    if (runtime_.ranks() > 1) Job::broadcast(std::as_writable_bytes(std::span(&order, 1)));
    return order;
  }

  template <class T>
  Info lead(Routine routine, const MatrixBatch<T>& a, const MatrixBatch<T>& b) {
    const Order order = pass_on({routine, !std::floating_point<T>, {a.rows, a.columns}, {b.rows, b.columns}});
    const std::jthread progress = show_progress([&, before = runtime_.statistics().flops_done] {
      return (runtime_.statistics().flops_done - before) * runtime_.ranks() / order.flops();
    });
    return carry_out(order, a, b);
  }

  template <class T>
  Info carry_out(const Order& order, const MatrixBatch<T>& a, const MatrixBatch<T>& b) {
    const bool is_profiled = options_.prints_profile || options_.timeline_path || options_.graph_path;
    if (is_profiled) runtime_.start_profile();
    try {
      submit(order, a, b);
      if (is_profiled) profile_ = runtime_.finish_profile();
      runtime_.wait();
      return 0;
    } catch (const tile::Failure& failure) {
      return failure.info();
    } catch (...) {
      // The arrays must outlast the tasks that were submitted.
      runtime_.wait();
      throw;
    }
  }

  template <class T>
  void submit(const Order& order, const MatrixBatch<T>& given_a, const MatrixBatch<T>& given_b) const {
    const Index side = std::min<Index>(options_.side, std::numeric_limits<int>::max());
    const auto wrap = [&](const MatrixBatch<T>& array, tile::Shape shape) {
      return tile::Matrix<T>::wrap(array.members.first, shape.rows, shape.columns,
                                   std::max<Index>(array.ld, 1),
                                   {.tile = {side, side}, .grid = tile::only_rank(0)});
    };
    const std::array arrays{wrap(given_a, order.a), wrap(given_b, order.b)};
    std::array shared = arrays;
    for (Index i = 0; runtime_.ranks() > 1 && i < 2; ++i) {
      shared[i] = tile::Matrix<T>(arrays[i].rows(), arrays[i].columns(), {side, side});
      tile::copy(arrays[i], shared[i]);
    }
    const auto& [a, b] = shared;
    if (order.routine == Routine::Posv) tile::posv(a.hermitian(Uplo::Lower), b);
    if (order.routine == Routine::Gesv) tile::gesv(a, tile::Matrix<Pivot>(a.rows(), 1), b);
    if (order.routine == Routine::Gels) tile::gels(a, b);
    for (Index i = 0; runtime_.ranks() > 1 && i < 2; ++i) tile::copy(shared[i], arrays[i]);
  }

  DeviceKind device_;
  TileOptions options_;
  tile::Runtime runtime_;
  tile::Profile profile_;
};

}  // namespace

std::unique_ptr<Tiles> Tiles::start(DeviceKind device, const TileOptions& options) {
  if (!is_launched_as_rank()) return std::make_unique<RunningTiles>(device, options, false);
  // It ends after the runtime, as the program does.
  static const Job job;
  if (job.rank() == 0) return std::make_unique<RunningTiles>(device, options, true);
  try {
    RunningTiles(device, options, true).follow();
  } catch (const Error&) {
    // The first rank got it too, and reports it.
    return nullptr;
  }
  return nullptr;
}

}  // namespace basalt::cli
