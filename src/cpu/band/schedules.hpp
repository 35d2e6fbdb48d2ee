// Each schedule has a translation unit of its own, and a function here that plans its work.
#pragma once

#include "cpu/band/jobs.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

cpu::BandJob plan_general(const Problem& problem, int block);
cpu::BandJob plan_scalar(const Problem& problem, int block);
cpu::BandJob plan_lanes(const Problem& problem, int block);
cpu::BandJob plan_rhs_lanes(const Problem& problem, int block);
cpu::BandJob plan_blocked(const Problem& problem, int block);
cpu::BandJob plan_columns(const Problem& problem, int block);
cpu::BandJob plan_cholesky_lanes(const Problem& problem, int block);
cpu::BandJob plan_cholesky_columns(const Problem& problem, int block);

}  // namespace BASALT_TARGET
}  // namespace basalt
