#include "progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "file.hpp"
#include "job.hpp"

namespace basalt::cli {
namespace {

/// A launcher gives its ranks a pipe for standard error, but leaves them its terminal.
File open_terminal() {
  if (isatty(STDERR_FILENO) != 0) return File(fdopen(dup(STDERR_FILENO), "w"));
  return File(is_launched_as_rank() ? std::fopen("/dev/tty", "w") : nullptr);
}

}  // namespace

std::jthread show_progress(std::function<double()> fraction) {
  File terminal = open_terminal();
  if (!terminal) return {};
  return std::jthread(
      [fraction = std::move(fraction), terminal = std::move(terminal)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any timer;
        int seconds = 0;
        while (!timer.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
          const auto percent = static_cast<int>(std::min(100 * fraction(), 99.0));
          std::ignore = std::fprintf(terminal.get(), "\rsolving: %d%% after %d s", percent, ++seconds);
          std::ignore = std::fflush(terminal.get());
        }
        if (seconds > 0) std::ignore = std::fputs("\r\x1b[K", terminal.get());
      });
}

}  // namespace basalt::cli
