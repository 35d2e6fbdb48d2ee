#pragma once

#include "workload.hpp"

namespace basalt::bench {

/// gtsv or band Cholesky. Null for another routine.
std::unique_ptr<Workload> make_structured_workload(Rig& rig, const Case& row);

}  // namespace basalt::bench
