#pragma once

#include "cpu/blas/jobs.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Products whose A has at most `tiny_size` rows and columns, and stays in registers.
cpu::BlasJob plan_tiny(const Problem& problem, int block);
/// The same for trmm and trsm.
cpu::BlasJob plan_tiny_triangular(const Problem& problem, int block);
/// Products by register tiles, `block` terms of the sums at a time, on the caller's arrays where possible.
cpu::BlasJob plan_direct(const Problem& problem, int block);
/// The same on packed copies, which suit the caches.
cpu::BlasJob plan_packed(const Problem& problem, int block);
/// gemv without a transpose and ger, down whole columns.
cpu::BlasJob plan_sweeps(const Problem& problem, int block);
/// Products with few columns, as inner products along contiguous rows.
cpu::BlasJob plan_dots(const Problem& problem, int block);
/// trmm and trsm, with a right-hand side a lane.
cpu::BlasJob plan_triangular(const Problem& problem, int block);
/// Large trmm and trsm: the triangle is halved down to `block` rows, with a packed product between halves.
cpu::BlasJob plan_halves(const Problem& problem, int block);
/// Copies and transposes by ordinary stores.
cpu::BlasJob plan_cached(const Problem& problem, int block);
/// Copies and transposes that write past the caches.
cpu::BlasJob plan_streamed(const Problem& problem, int block);
/// Transposes that write past the caches straight from registers, `block` rows at a time. C's columns must
/// lie whole cache lines apart.
cpu::BlasJob plan_lines(const Problem& problem, int block);
/// Transposes in place, by exchanging square blocks.
cpu::BlasJob plan_exchange(const Problem& problem, int block);

}  // namespace BASALT_TARGET
}  // namespace basalt
