#pragma once

#include <memory>

#include "blas_case.hpp"
#include "workload.hpp"

namespace basalt::bench {

std::unique_ptr<Workload> make_blas_workload(Rig& rig, const BlasCase& blas);

}  // namespace basalt::bench
