// Finds and keeps each device's tuned rules.
#pragma once

#include <basalt/queue.hpp>

#include <memory>

namespace basalt::tuning {

/// A queue that follows its device's tuned rules. `number` tells devices of one kind and family apart: it is
/// a GPU's index, or the number of CPU threads. Only the first queue on a device reads a file.
Queue tuned_queue(std::shared_ptr<Backend> backend, DeviceKind kind, int number);

}  // namespace basalt::tuning
