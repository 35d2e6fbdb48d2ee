// Each function runs one kernel on a device, and waits for it.
#pragma once

#include "core/dense_call.hpp"
#include "core/varied_call.hpp"

namespace basalt::openmp {

bool band_thread_supports(const Problem& problem);
void run_band_thread(int device, const BandCall& call);
void run_band_team(int device, const BandCall& call, const Variant& variant);
void run_tridiagonal(int device, const TridiagonalCall& call, Index first_system, Index systems);

void run_blas_general(int device, const BlasCall& call);
void run_blas_stream(int device, const BlasCall& call);
void run_blas_dots(int device, const BlasCall& call, const Variant& variant);
void run_blas_tiles(int device, const BlasCall& call, const Variant& variant);
void run_blas_transpose(int device, const BlasCall& call);

bool dense_supports(const Problem& problem, const Variant& variant);
void run_dense(int device, const DenseCall& call, const Variant& variant);
void run_dense_step(int device, Step step, const DenseCall& call);

void run_varied_members(int device, const VariedCall& call);

}  // namespace basalt::openmp
