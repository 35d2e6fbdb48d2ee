// Takes the place of the CUDA back end in a build that has none.
#include <basalt/error.hpp>

#include "gpu/cuda_devices.hpp"

namespace basalt {

std::vector<Device> cuda_devices() { return {}; }

Queue Queue::cuda(void* /*stream*/, int /*device*/) {
  throw Error(Error::Kind::Unavailable, "Queue::cuda: this Basalt was built without CUDA");
}

}  // namespace basalt
