#include <basalt/queue.hpp>

#include "gpu/cuda_devices.hpp"
#include "openmp/devices.hpp"

namespace basalt {

std::vector<Device> devices() {
  std::vector<Device> found = cuda_devices();
  found.insert(found.begin(), Queue::cpu().device());
  for (Device& device : openmp_devices()) found.push_back(std::move(device));
  return found;
}

}  // namespace basalt
