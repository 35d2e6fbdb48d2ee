#include "tuner/tuner.hpp"

#include <basalt/error.hpp>
#include <basalt/tuning.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <tuple>

#include "lapack.hpp"
#include "message.hpp"
#include "output_file.hpp"
#include "report.hpp"
#include "tiled/tiled.hpp"
#include "tuner/contest.hpp"

namespace basalt::bench {
namespace {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
};

volatile std::sig_atomic_t stopping_signal = 0;

/// The first signal lets the run save what it has, and a second ends it.
void stop_gently(int signal) {
  stopping_signal = signal;
  std::ignore = std::signal(signal, SIG_DFL);
}

/// A device's tuning file, and the rules that it is still to get.
class Ledger {
 public:
  Ledger(const Queue& queue, bool replaces_refused)
      : path_(tuning_status(queue).path), device_(queue.device()), replaces_refused_(replaces_refused) {
    if (path_.empty()) cli::fail("there is no folder for tuning files; set BASALT_TUNING_DIR or HOME");
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  [[nodiscard]] TuningFile read() const {
    try {
      return TuningFile::read(path_, device_).value_or(TuningFile(device_));
    } catch (const Error& error) {
      if (replaces_refused_) return TuningFile(device_);
      cli::fail("{}: {}; mend the file, or let --restart replace it", cli::printable(path_), error.what());
    }
  }

  void note(const ProblemClass& problems, const Verdict& verdict) {
    unsaved_.emplace_back(problems.problems, verdict);
    constexpr double seconds_between_saves = 2;
    if (since_saved_.seconds() > seconds_between_saves) save();
  }

  /// Reads the file anew, to keep what an editor or another tuner has put there meanwhile.
  void save(const std::vector<ProblemClass>& to_forget = {}) {
    TuningFile file = read();
    for (const ProblemClass& problems : to_forget) file.erase_rule(problems.problems);
    for (const auto& [problems, verdict] : unsaved_) {
      file.erase_rule(problems);
      file.add_rule(problems, verdict.winner, verdict.winner ? fmt::format("{:.2f}x", verdict.speed_up) : "");
    }
    std::error_code error;
    std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), error);
    if (error) cli::fail("{}: cannot create its folder: {}", cli::printable(path_), error.message());
    cli::OutputFile output(path_);
    output.write(file.text());
    output.finish();
    output.commit();
    unsaved_.clear();
    since_saved_ = {};
  }

 private:
  std::string path_;
  Device device_;
  bool replaces_refused_;
  std::vector<std::pair<std::string, Verdict>> unsaved_;
  Stopwatch since_saved_;
};

struct Tally {
  Index classes = 0;
  Index earlier = 0;
  Index measured = 0;
  Index improved = 0;
  Index faults = 0;
  double log_speed_ups = 0;

  void add(const Verdict& verdict) {
    ++measured;
    improved += verdict.winner ? 1 : 0;
    faults += std::ssize(verdict.faults);
    log_speed_ups += std::log(verdict.speed_up);
  }
};

/// One line that rewrites itself on a terminal, and elsewhere a new line now and then.
class Progress {
 public:
  void show(const Tally& tally, double seconds, const ProblemClass& next) {
    if (seconds < next_seconds_) return;
    next_seconds_ = seconds + (is_terminal_ ? 0.1 : 10);
    clear();
    fmt::print(stderr, "{:.0f} s: {} of {} classes done, {} improved; now {}{}{}", seconds,
               tally.earlier + tally.measured, tally.classes, tally.improved,
               static_cast<char>(next.middle.precision), next.middle.routine, is_terminal_ ? "" : "\n");
  }

  void clear() const {
    if (is_terminal_) fmt::print(stderr, "\r\033[K");
  }

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  double next_seconds_ = 0;
};

void print_summary(const Tally& tally, const std::string& path, double seconds) {
  const double mean = std::exp(tally.log_speed_ups / static_cast<double>(std::max<Index>(tally.measured, 1)));
  const Index left = tally.classes - tally.earlier - tally.measured;
  cli::print(stdout,
             cli::Report{{"file", cli::printable(path)},
                         {"measured", tally.measured},
                         {"improved", tally.improved},
                         {"speed_up", std::round(100 * mean) / 100},
                         {"left", left},
                         {"seconds", std::round(10 * seconds) / 10}},
             cli::Style::Text);
  if (left > 0) fmt::print(stderr, "Run the command again, without --restart, to go on.\n");
}

}  // namespace

int tune(const TuneOptions& options) {
  const Stopwatch stopwatch;
  const std::unique_ptr<Rig> rig = make_rig(options.device, options.threads);
  rig->shorten({.pool_bytes = Index{1} << 20, .least_microseconds = 150});
  set_lapack_threads(1);
  const Queue& queue = rig->queue();

  std::vector<ProblemClass> classes = problem_classes(queue.device(), options.names, options.precisions);
  Tally tally{.classes = std::ssize(classes)};
  Ledger ledger(queue, options.restart);
  // A folder that cannot be written shows before any time is spent.
  ledger.save(options.restart ? classes : std::vector<ProblemClass>());
  tally.earlier =
      static_cast<Index>(std::erase_if(classes, [file = ledger.read()](const ProblemClass& problems) {
        return file.has_rule(problems.problems);
      }));

  // The rules for tiles that this process has read would hide the built-in sizes.
  if (options.restart) setenv("BASALT_TUNING_DIR", "/dev/null", 1);
  TiledCases tiled({.cases = {}, .device = options.device, .threads = options.threads, .kernels = {}});
  if (std::ranges::any_of(classes, &ProblemClass::is_tiled)) {
    const int workers = tiled.start_for_tuning();
    if (options.device == DeviceKind::Cpu && workers != queue.device().processors)
      cli::fail("tiles have {0} workers here, so they need their own run with --threads {0}", workers);
  }

  for (const int signal : {SIGINT, SIGTERM}) std::ignore = std::signal(signal, stop_gently);
  Progress progress;
  for (const ProblemClass& problems : classes) {
    progress.show(tally, stopwatch.seconds(), problems);
    const Verdict verdict = hold_contest(problems, [&](const Case& row) {
      return problems.is_tiled ? tiled.make_workload(*rig, row) : make_workload(*rig, row, problems.op);
    });
    for (const std::string& fault : verdict.faults) {
      progress.clear();
      fmt::print(stderr, "{}\n", fault);
    }
    tally.add(verdict);
    ledger.note(problems, verdict);
    if (stopping_signal != 0 || stopwatch.seconds() >= options.budget_seconds) break;
  }
  progress.clear();
  ledger.save();
  print_summary(tally, ledger.path(), stopwatch.seconds());

  constexpr int ended_by_signal = 128;
  if (stopping_signal != 0) return ended_by_signal + stopping_signal;
  return tally.faults == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace basalt::bench
