// Takes the place of the HIP back end in a build that has none.
#include <basalt/error.hpp>

#include "gpu/hip_devices.hpp"

namespace basalt {

std::vector<Device> hip_devices() { return {}; }

Queue Queue::hip(void* /*stream*/, int /*device*/) {
  throw Error(Error::Kind::Unavailable, "Queue::hip: this Basalt was built without HIP");
}

}  // namespace basalt
