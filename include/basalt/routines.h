/* The one list of routines, from which the C declarations and definitions are made. Programs include
   <basalt/basalt.h> instead. */
#pragma once

/* clang-format off */

/* A routine's arguments between the queue and the count, for scalar type T:
     FORM##_VALUE(type, name)     one argument
     FORM##_MATRICES(type, name)  a batch of arrays, with a leading dimension called ld<name>
     FORM##_VECTORS(type, name)   a batch of arrays without one
   In a strided call, each batch is followed by stride_<name>. */

#define BASALT_ARGUMENTS_OF_gbtrf(FORM, T)                                                                  \
  FORM##_VALUE(int64_t, m) FORM##_VALUE(int64_t, n) FORM##_VALUE(int64_t, kl) FORM##_VALUE(int64_t, ku)     \
  FORM##_MATRICES(T, ab) FORM##_VECTORS(int32_t, ipiv) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gbtrs(FORM, T)                                                                  \
  FORM##_VALUE(char, trans)                                                                                 \
  FORM##_VALUE(int64_t, n) FORM##_VALUE(int64_t, kl) FORM##_VALUE(int64_t, ku) FORM##_VALUE(int64_t, nrhs)  \
  FORM##_MATRICES(const T, ab) FORM##_VECTORS(const int32_t, ipiv) FORM##_MATRICES(T, b)                    \
  FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gbsv(FORM, T)                                                                   \
  FORM##_VALUE(int64_t, n) FORM##_VALUE(int64_t, kl) FORM##_VALUE(int64_t, ku) FORM##_VALUE(int64_t, nrhs)  \
  FORM##_MATRICES(T, ab) FORM##_VECTORS(int32_t, ipiv) FORM##_MATRICES(T, b) FORM##_VALUE(int32_t*, info)

/* Expands FUNCTION(name, routine, T, layout) for every C function that runs a routine. */
#define BASALT_FOR_EACH_FUNCTION(FUNCTION)  \
  BASALT_IN_EACH_PRECISION(FUNCTION, gbtrf) \
  BASALT_IN_EACH_PRECISION(FUNCTION, gbtrs) \
  BASALT_IN_EACH_PRECISION(FUNCTION, gbsv)

#define BASALT_IN_EACH_PRECISION(FUNCTION, routine)                 \
  BASALT_IN_EACH_LAYOUT(FUNCTION, routine, s, float)                \
  BASALT_IN_EACH_LAYOUT(FUNCTION, routine, d, double)               \
  BASALT_IN_EACH_LAYOUT(FUNCTION, routine, c, basalt_complex_float) \
  BASALT_IN_EACH_LAYOUT(FUNCTION, routine, z, basalt_complex_double)

#define BASALT_IN_EACH_LAYOUT(FUNCTION, routine, letter, T)         \
  FUNCTION(basalt_##letter##routine##_strided, routine, T, STRIDED) \
  FUNCTION(basalt_##letter##routine##_batched, routine, T, BATCHED)

/* The forms that make a C parameter list. */
#define BASALT_STRIDED_VALUE(type, name)    type name,
#define BASALT_STRIDED_MATRICES(type, name) type* name, int64_t ld##name, int64_t stride_##name,
#define BASALT_STRIDED_VECTORS(type, name)  type* name, int64_t stride_##name,
#define BASALT_BATCHED_VALUE(type, name)    type name,
#define BASALT_BATCHED_MATRICES(type, name) type* const* name, int64_t ld##name,
#define BASALT_BATCHED_VECTORS(type, name)  type* const* name,

#define BASALT_SIGNATURE(name, routine, T, layout) \
  int name(basalt_queue queue, BASALT_ARGUMENTS_OF_##routine(BASALT_##layout, T) int64_t count)

/* clang-format on */
