#include <stdexcept>

#include "rig.hpp"

namespace basalt::bench {

std::unique_ptr<Rig> cuda_rig() { throw std::runtime_error("this build has no CUDA back end"); }

}  // namespace basalt::bench
