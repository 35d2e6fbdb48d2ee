#pragma once

#include <basalt/queue.hpp>

#include <functional>

namespace delayed_update {

/// Captures what `calls` enqueues on the queue that it is given, on the current GPU. The result launches the
/// graph and waits for it. `calls` also runs once beforehand, so that it may allocate.
std::function<void()> capture_graph(const std::function<void(const basalt::Queue&)>& calls);

}  // namespace delayed_update
