#include <stdexcept>

#include "tiled/tiled.hpp"

namespace basalt::bench {

std::unique_ptr<Workload> TiledCases::make_workload(Rig& /*rig*/, const Case& /*row*/) {
  throw std::runtime_error("this build has no tile library, which needs StarPU");
}

}  // namespace basalt::bench
