// The families of routines that kernels and tables treat alike.
#pragma once

#include <basalt/variants.hpp>

#include "core/portable.hpp"

namespace basalt {

BASALT_INLINE bool is_blas(Routine routine) {
  return routine >= Routine::Gemm && routine <= Routine::TransposeInPlace;
}
BASALT_INLINE bool is_dense(Routine routine) { return routine >= Routine::Getrf && routine <= Routine::Gels; }
BASALT_INLINE bool is_dense_lu(Routine routine) {
  return routine >= Routine::Getrf && routine <= Routine::Inverse;
}
BASALT_INLINE bool is_dense_cholesky(Routine routine) {
  return routine >= Routine::Potrf && routine <= Routine::Posv;
}
/// QR, LQ and what uses them.
BASALT_INLINE bool has_reflectors(Routine routine) {
  return routine >= Routine::Geqrf && routine <= Routine::Gels;
}
BASALT_INLINE bool is_band_lu(Routine routine) {
  return routine >= Routine::Gbtrf && routine <= Routine::Gbsv;
}
BASALT_INLINE bool is_band_cholesky(Routine routine) {
  return routine >= Routine::Pbtrf && routine <= Routine::Pbsv;
}
/// Whether a routine solves with factors that it is given.
BASALT_INLINE bool only_solves(Routine routine) {
  return routine == Routine::Gbtrs || routine == Routine::Pbtrs || routine == Routine::Getrs ||
         routine == Routine::Potrs;
}
/// Whether a dense routine has a B.
BASALT_INLINE bool has_b(Routine routine) {
  return routine == Routine::Getrs || routine == Routine::Gesv || routine == Routine::Inverse ||
         routine == Routine::Potrs || routine == Routine::Posv || routine == Routine::Unmqr ||
         routine == Routine::Gels;
}
BASALT_INLINE bool is_rank_one(Routine routine) {
  return routine == Routine::Geru || routine == Routine::Gerc;
}
BASALT_INLINE bool is_mirrored(Routine routine) {
  return routine == Routine::Symm || routine == Routine::Hemm;
}
BASALT_INLINE bool is_rank_k(Routine routine) { return routine == Routine::Syrk || routine == Routine::Herk; }
BASALT_INLINE bool is_triangular(Routine routine) {
  return routine == Routine::Trmm || routine == Routine::Trsm;
}
/// Whether A is given by one triangle.
BASALT_INLINE bool has_one_triangle(Routine routine) {
  return is_mirrored(routine) || is_triangular(routine);
}
BASALT_INLINE bool is_copy(Routine routine) {
  return routine == Routine::Copy || routine == Routine::Transpose || routine == Routine::TransposeInPlace;
}

inline bool has_imaginary_parts(Precision precision) {
  return precision == Precision::C || precision == Precision::Z;
}
inline std::size_t bytes_of(Precision precision) {
  const bool is_single = precision == Precision::S || precision == Precision::C;
  return (is_single ? sizeof(float) : sizeof(double)) * (has_imaginary_parts(precision) ? 2 : 1);
}

/// In gtsv, a member has a system for each right-hand side, and one even if it has none.
BASALT_INLINE Index systems_per_member(const Problem& problem) { return problem.nrhs > 0 ? problem.nrhs : 1; }
BASALT_INLINE Index system_count(const Problem& problem) {
  return problem.count * systems_per_member(problem);
}

BASALT_INLINE bool is_empty(const Problem& problem) {
  return problem.m <= 0 || problem.n <= 0 || problem.count <= 0;
}

}  // namespace basalt
