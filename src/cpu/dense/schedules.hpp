#pragma once

#include "cpu/dense/jobs.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// One member a SIMD lane, for small members.
cpu::DenseJob plan_dense_lanes(const Problem& problem, int block);
/// One member at a time, with vectors down its columns. QR applies `block` reflectors at a time.
cpu::DenseJob plan_dense_columns(const Problem& problem, int block);
/// The steps that move whole matrices.
cpu::DenseJob plan_dense_step(Step step, const Problem& problem);

}  // namespace BASALT_TARGET
}  // namespace basalt
