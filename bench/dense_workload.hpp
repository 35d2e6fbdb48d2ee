#pragma once

#include <memory>

#include "dense_case.hpp"
#include "workload.hpp"

namespace basalt::bench {

std::unique_ptr<Workload> make_dense_workload(Rig& rig, const DenseCase& dense);

}  // namespace basalt::bench
