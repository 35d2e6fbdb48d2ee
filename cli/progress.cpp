#include "progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <mutex>

namespace basalt::cli {

std::jthread show_progress(std::function<double()> fraction) {
  if (isatty(STDERR_FILENO) == 0) return {};
  return std::jthread([fraction = std::move(fraction)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    int seconds = 0;
    while (!timer.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
      const auto percent = static_cast<int>(std::min(100 * fraction(), 99.0));
      std::ignore = std::fprintf(stderr, "\rsolving: %d%% after %d s", percent, ++seconds);
    }
    if (seconds > 0) std::ignore = std::fputs("\r\x1b[K", stderr);
  });
}

}  // namespace basalt::cli
