// What differs between real hardware and a machine that SimGrid simulates. A library has one of the two.
#pragma once

#include <condition_variable>
#include <mutex>

#include "tile/model.hpp"
#include "tile/runtime/settings.hpp"

namespace basalt::tile::platform {

bool is_simulated();

/// Before anything else of StarPU. The result must last until that has started.
std::shared_ptr<void> describe(Settings& settings, const RuntimeOptions& options, const Model* model);

/// Blocks until `is_over()`. Whoever ends the wait does so under the same mutex, and then calls `notify`.
void await(std::condition_variable& notified, std::unique_lock<std::mutex>& lock,
           const std::function<bool()>& is_over);
void notify(std::condition_variable& notified, std::unique_lock<std::mutex> lock);

}  // namespace basalt::tile::platform
