#include <basalt/queue.hpp>

#include "gpu/cuda_devices.hpp"

namespace basalt {

std::vector<Device> devices() {
  std::vector<Device> found = cuda_devices();
  found.insert(found.begin(), Queue::cpu().device());
  return found;
}

}  // namespace basalt
