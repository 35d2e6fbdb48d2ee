#pragma once

#include <basalt/queue.hpp>

#include <vector>

namespace basalt {

/// The OpenMP devices that the offload library can run on. Empty without that library.
std::vector<Device> openmp_devices();

}  // namespace basalt
