#pragma once

#include <functional>

namespace basalt::tile {

/// Submits tasks and waits for them alone, on the runtime that there is or on one that it starts.
void run_on_its_own(const std::function<void()>& submit_tasks);

}  // namespace basalt::tile
