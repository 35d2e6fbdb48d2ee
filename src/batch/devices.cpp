#include <basalt/queue.hpp>

#include "gpu/cuda_devices.hpp"
#include "gpu/hip_devices.hpp"
#include "openmp/devices.hpp"

namespace basalt {

std::vector<Device> devices() {
  std::vector found{Queue::cpu().device()};
  for (const auto list : {cuda_devices, hip_devices, openmp_devices}) found.append_range(list());
  return found;
}

}  // namespace basalt
