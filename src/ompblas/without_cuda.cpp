// Takes the place of cuda_lane.cpp in a build without CUDA.
#include "ompblas/lane.hpp"

namespace basalt::ompblas {

std::unique_ptr<Lane> cuda_lane_to(const Caller& /*caller*/, const void* /*memory*/) { return nullptr; }

}  // namespace basalt::ompblas
