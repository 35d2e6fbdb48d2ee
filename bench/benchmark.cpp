#include "benchmark.hpp"

#include <basalt/tuning.hpp>
#include <basalt/variants.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <exception>
#include <optional>
#include <system_error>

#include "cases.hpp"
#include "lapack.hpp"
#include "rig.hpp"
#include "tiled/tiled.hpp"
#include "workload.hpp"

namespace basalt::bench {
namespace {

/// The peer's time over Basalt's, case by case.
class Ratios {
 public:
  void add(const Case& row, double ratio) {
    log_sum_ += std::log(ratio);
    if (count_++ == 0 || ratio < worst_) {
      worst_ = ratio;
      worst_case_ = to_csv(row);
    }
  }

  void print(std::string_view subject) const {
    if (count_ == 0) return;
    fmt::print(stderr, "{} over peer: geometric mean {:.2f}x of {} cases, worst {:.2f}x at {}\n", subject,
               std::exp(log_sum_ / count_), count_, worst_, worst_case_);
  }

 private:
  int count_ = 0;
  double log_sum_ = 0;
  double worst_ = 0;
  std::string worst_case_;
};

/// Flushes, so that an interrupted run keeps its rows.
void print_line(std::string_view line) {
  fmt::print("{}\n", line);
  if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "standard output");
}

class Benchmark {
 public:
  Benchmark(Options options, Rig& rig) : options_(std::move(options)), rig_(&rig) {}

  bool run(const std::vector<Case>& cases) {
    print_set_up();
    print_line(
        fmt::format("{},us,error,peer,peer_us{}", case_header, options_.variants ? ",variant,default" : ""));
    for (const Case& row : cases) {
      try {
        run_case(row);
      } catch (const std::system_error&) {
        throw;
      } catch (const std::exception& error) {
        fail(row, fmt::format("skipped: {}", error.what()));
      }
    }
    if (failures_ > 0) fmt::print(stderr, "failures: {}\n", failures_);
    if (rows_ == 0) fmt::print(stderr, "nothing was timed\n");
    if (options_.variants) fastest_ratios_.print("fastest variant");
    default_ratios_.print("Basalt");
    return failures_ == 0 && rows_ > 0;
  }

 private:
  [[nodiscard]] bool on_cpu() const { return options_.device == DeviceKind::Cpu; }

  void print_set_up() const {
    fmt::print(stderr, "device: {}, {}, {}: {}\n", device_.name, device_.architecture,
               on_cpu() ? "threads" : "multiprocessors", device_.processors);
    if (const TuningStatus tuning = tuning_status(rig_->queue()); tuning.state == TuningStatus::State::InUse)
      fmt::print(stderr, "tuning: {}\n", tuning.path);
    const std::string vendor = options_.device == DeviceKind::Cuda ? "cuBLAS, cuSOLVER, or " : "";
    fmt::print(stderr, "peer: {}\n",
               on_cpu() ? lapack_description() : vendor + "as recorded in the case file");
  }

  void fail(const Case& row, std::string_view message) {
    fmt::print(stderr, "{}: {}\n", row.place, message);
    ++failures_;
  }

  [[nodiscard]] std::vector<Variant> variants_to_time(const Problem& problem) const {
    std::vector<Variant> found = variants(rig_->queue(), problem);
    std::erase_if(found, [&](const Variant& variant) {
      return !options_.kernels.empty() && !std::ranges::contains(options_.kernels, variant.kernel);
    });
    return found;
  }

  /// On a GPU, the faster of the peer that runs here and the recorded one.
  std::optional<Timing> time_peer(const Case& row, Workload& workload) {
    std::optional<Timing> fastest;
    // The figures of gbtrs are for untransposed matrices.
    const bool other_op = workload.problem().routine == Routine::Gbtrs && options_.op != Op::NoTrans;
    if (!on_cpu() && row.recorded_peer && !other_op) {
      fastest = {row.recorded_peer->name + " (recorded)", row.recorded_peer->microseconds};
    }
    if (device_.kind == DeviceKind::Hip) return fastest;
    if (const Peer peer = workload.peer(device_); peer.run) {
      const Measurement timed = workload.measure(peer, options_.runs);
      if (!timed.fault.empty()) fail(row, fmt::format("wrong result from {}: {}", peer.name, timed.fault));
      if (!fastest || timed.microseconds < fastest->microseconds) fastest = {peer.name, timed.microseconds};
    }
    return fastest;
  }

  void run_case(const Case& row) {
    const Queue& queue = rig_->queue();
    const bool goes_to_tiles = is_tiled(row) && !options_.variants;
    const std::unique_ptr<Workload> workload =
        goes_to_tiles ? tiled_.make_workload(*rig_, row) : make_workload(*rig_, row, options_.op);
    const Variant chosen =
        goes_to_tiles ? Variant{.kernel = "tiles"} : chosen_variant(queue, workload->problem());
    const std::vector<Variant> to_time =
        options_.variants ? variants_to_time(workload->problem()) : std::vector{chosen};
    if (to_time.empty()) {
      fmt::print(stderr, "{}: none of the given kernels can run this case\n", row.place);
      return;
    }
    workload->prepare();
    const std::optional<Timing> peer = time_peer(row, *workload);
    const std::string peer_columns =
        peer ? fmt::format("{},{:.3f}", to_csv(peer->name), peer->microseconds) : ",";

    double best_ratio = 0;
    for (const Variant& variant : to_time) {
      // The default goes unforced, so that its time includes the table lookup.
      const bool is_default = variant == chosen;
      const Measurement own = workload->measure(is_default ? queue : queue.forcing(variant), options_.runs);
      print_line(
          fmt::format("{},{:.3f},{:.2e},{}{}", to_csv(row), own.microseconds, own.error, peer_columns,
                      options_.variants ? fmt::format(",{},{:d}", to_string(variant), is_default) : ""));
      ++rows_;
      if (!own.fault.empty()) {
        fail(row, fmt::format("wrong result from '{}': {}", to_string(variant), own.fault));
      } else if (peer) {
        const double ratio = peer->microseconds / own.microseconds;
        if (is_default) default_ratios_.add(row, ratio);
        best_ratio = std::max(best_ratio, ratio);
      }
    }
    if (best_ratio > 0) fastest_ratios_.add(row, best_ratio);
  }

  Options options_;
  Rig* rig_;
  TiledCases tiled_{options_};
  Device device_ = rig_->queue().device();
  int rows_ = 0;
  int failures_ = 0;
  Ratios default_ratios_;
  Ratios fastest_ratios_;
};

}  // namespace

bool run_benchmark(const Options& options) {
  const std::vector<Case> cases = read_cases(options.cases);
  const std::unique_ptr<Rig> rig = make_rig(options.device, options.threads);
  set_lapack_threads(1);
  return Benchmark(options, *rig).run(cases);
}

}  // namespace basalt::bench
