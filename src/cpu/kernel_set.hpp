#pragma once

#include "cpu/band/jobs.hpp"
#include "cpu/blas/jobs.hpp"
#include "cpu/dense/jobs.hpp"
#include "cpu/tridiagonal/jobs.hpp"

namespace basalt {
namespace cpu {

/// Every kernel, as built for one instruction set.
struct KernelSet {
  BandPlanners band;
  TridiagonalPlanners tridiagonal;
  BlasPlanners blas;
  DensePlanners dense;
};

}  // namespace cpu

// Constants, so that no code of an instruction set runs before the processor is known to have it.
inline namespace baseline {
extern const cpu::KernelSet kernel_set;
}
inline namespace avx2 {
extern const cpu::KernelSet kernel_set;
}
inline namespace avx512 {
extern const cpu::KernelSet kernel_set;
}

}  // namespace basalt
