// LAPACKE's _work functions, which do not scan for NaN, for the scalar type T.
#pragma once

#include <complex>

// It names std::complex.
#include <lapacke.h>

#include "precision.hpp"

#define BASALT_LAPACKE_AS(real, complex)                                                      \
  for_precision<T>(LAPACKE_s##real##_work, LAPACKE_d##real##_work, LAPACKE_c##complex##_work, \
                   LAPACKE_z##complex##_work)
#define BASALT_LAPACKE(routine) BASALT_LAPACKE_AS(routine, routine)

namespace basalt::bench {

inline lapack_int narrow(Index size) { return static_cast<lapack_int>(size); }

}  // namespace basalt::bench
