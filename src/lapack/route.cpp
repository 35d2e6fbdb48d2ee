#include "lapack/route.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>

#include "core/misuse.hpp"
#include "core/undying.hpp"

namespace basalt::lapack {
namespace {

Index read_threshold() {
  const char* const variable = std::getenv("BASALT_LAPACK_TILE_THRESHOLD");
  const std::string_view text = variable == nullptr || *variable == '\0' ? "2048" : variable;
  Index threshold = 0;
  const char* const end = std::to_address(text.end());
  if (std::from_chars(std::to_address(text.begin()), end, threshold) != std::from_chars_result{end, {}} ||
      threshold < 0)
    refuse("LAPACK", "BASALT_LAPACK_TILE_THRESHOLD", text, "be a whole number that is not negative");
  return threshold;
}

thread_local bool was_tiled = false;

struct Counts {
  std::mutex mutex;
  /// Batched and tiled calls.
  std::map<std::string_view, std::pair<Index, Index>> by_routine;
};

Counts& counts() {
  return *undying([] { return std::make_unique<Counts>(); });
}

void print_counts() {
  const std::scoped_lock lock(counts().mutex);
  for (const auto& [routine, calls] : counts().by_routine)
    fmt::print(stderr, "basalt: {} batched {} tiled {}\n", routine, calls.first, calls.second);
}

}  // namespace

// A CPU queue keeps no state between calls, so all threads share one. It outlives the program's statics.
const Queue& queue() {
  return undying([] { return Queue::cpu(); });
}

bool goes_to_tiles(Index m, Index n, Index k) {
  static const auto threshold = static_cast<double>(read_threshold());
  if (static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k) <
      threshold * threshold * threshold)
    return false;
  // A forked child does not have the workers that its parent started.
  static const pid_t owner = getpid();
  return was_tiled = getpid() == owner;
}

void count_call(const char* routine) {
  static const bool is_wanted =
      std::getenv("BASALT_LAPACK_COUNTS") != nullptr && std::atexit(print_counts) == 0;
  if (!is_wanted) return;
  const std::scoped_lock lock(counts().mutex);
  auto& [batched, tiled] = counts().by_routine[routine];
  ++(std::exchange(was_tiled, false) ? tiled : batched);
}

}  // namespace basalt::lapack
