// The families of routines that kernels and tables treat alike.
#pragma once

#include <basalt/variants.hpp>

#include "core/portable.hpp"

namespace basalt {

BASALT_INLINE bool is_blas(Routine routine) {
  return routine >= Routine::Gemm && routine <= Routine::TransposeInPlace;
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

BASALT_INLINE bool is_empty(const Problem& problem) {
  return problem.m <= 0 || problem.n <= 0 || problem.count <= 0;
}

}  // namespace basalt
