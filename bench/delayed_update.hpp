#pragma once

#include <memory>

#include "workload.hpp"

namespace basalt::bench {

/// One cycle of the example's delayed update, with a wait after each call.
std::unique_ptr<Workload> make_delayed_update(Rig& rig, const Case& row, Op op);

}  // namespace basalt::bench
