#pragma once

#include "cpu/tridiagonal/jobs.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

cpu::TridiagonalJob plan_tridiagonal_scalar(const TridiagonalCall& call, int block);
cpu::TridiagonalJob plan_tridiagonal_lanes(const TridiagonalCall& call, int block);
cpu::TridiagonalJob plan_tridiagonal_parts(const TridiagonalCall& call, int block);

}  // namespace BASALT_TARGET
}  // namespace basalt
