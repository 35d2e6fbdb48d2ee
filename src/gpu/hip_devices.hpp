#pragma once

#include <basalt/queue.hpp>

#include <vector>

namespace basalt {

/// The GPUs that this build has kernels for. Empty without a driver.
std::vector<Device> hip_devices();

}  // namespace basalt
