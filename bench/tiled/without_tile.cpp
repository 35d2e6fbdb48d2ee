#include <stdexcept>

#include "tiled/tiled.hpp"

namespace basalt::bench {

namespace {

[[noreturn]] void refuse() { throw std::runtime_error("this build has no tile library, which needs StarPU"); }

}  // namespace

int TiledCases::start_for_tuning() { refuse(); }
std::unique_ptr<Workload> TiledCases::make_workload(Rig& /*rig*/, const Case& /*row*/) { refuse(); }

}  // namespace basalt::bench
