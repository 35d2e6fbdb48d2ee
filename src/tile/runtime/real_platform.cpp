#include "tile/runtime/platform.hpp"

namespace basalt::tile::platform {

bool is_simulated() { return false; }

std::shared_ptr<void> describe(Settings& /*settings*/, const RuntimeOptions& /*options*/,
                               const Model* /*model*/) {
  return {};
}

void await(std::condition_variable& notified, std::unique_lock<std::mutex>& lock,
           const std::function<bool()>& is_over) {
  notified.wait(lock, is_over);
}

void notify(std::condition_variable& notified, std::unique_lock<std::mutex> /*lock*/) {
  notified.notify_all();
}

}  // namespace basalt::tile::platform
