/* The one list of routines, from which the C declarations and definitions are made. Programs include
   <basalt/basalt.h> instead. */
#pragma once

/* clang-format off */

/* A routine's arguments between the queue and the count. T is its scalar type, S the type of alpha and beta, and
   R the type that they have in herk. Without them, R is T's real type.
     FORM##_VALUE(type, name)         one argument
     FORM##_SIZE(name)                a size
     FORM##_ARRAYS(type, name, step)  a batch of arrays, then their leading dimension or increment
     FORM##_VECTORS(type, name)       a batch of arrays without either
   In a strided call, each batch ends with stride_<name>. */

#define BASALT_ARGUMENTS_OF_gbtrf(FORM, T, S, R)                                                            \
  FORM##_SIZE(m) FORM##_SIZE(n) FORM##_SIZE(kl) FORM##_SIZE(ku)                                             \
  FORM##_ARRAYS(T, ab, ldab) FORM##_VECTORS(int32_t, ipiv) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gbtrs(FORM, T, S, R)                                                            \
  FORM##_VALUE(char, trans)                                                                                 \
  FORM##_SIZE(n) FORM##_SIZE(kl) FORM##_SIZE(ku) FORM##_SIZE(nrhs)                                          \
  FORM##_ARRAYS(const T, ab, ldab) FORM##_VECTORS(const int32_t, ipiv) FORM##_ARRAYS(T, b, ldb)             \
  FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gbsv(FORM, T, S, R)                                                             \
  FORM##_SIZE(n) FORM##_SIZE(kl) FORM##_SIZE(ku) FORM##_SIZE(nrhs)                                          \
  FORM##_ARRAYS(T, ab, ldab) FORM##_VECTORS(int32_t, ipiv) FORM##_ARRAYS(T, b, ldb)                         \
  FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gbtrf_spaced(FORM, T, S, R)                                                     \
  FORM##_SIZE(m) FORM##_SIZE(n) FORM##_SIZE(kl) FORM##_SIZE(ku)                                             \
  FORM##_ARRAYS(T, ab, inc_ab) FORM##_ARRAYS(int32_t, ipiv, inc_ipiv)                                       \
  FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gbtrs_spaced(FORM, T, S, R)                                                     \
  FORM##_VALUE(char, trans) FORM##_SIZE(n) FORM##_SIZE(kl) FORM##_SIZE(ku)                                  \
  FORM##_ARRAYS(const T, ab, inc_ab) FORM##_ARRAYS(const int32_t, ipiv, inc_ipiv)                           \
  FORM##_ARRAYS(T, b, inc_b) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gbsv_spaced(FORM, T, S, R)                                                      \
  FORM##_SIZE(n) FORM##_SIZE(kl) FORM##_SIZE(ku)                                                            \
  FORM##_ARRAYS(T, ab, inc_ab) FORM##_ARRAYS(int32_t, ipiv, inc_ipiv)                                       \
  FORM##_ARRAYS(T, b, inc_b) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_pbtrf(FORM, T, S, R)                                                            \
  FORM##_VALUE(char, uplo) FORM##_SIZE(n) FORM##_SIZE(kd) FORM##_ARRAYS(T, ab, ldab)                        \
  FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_pbtrs(FORM, T, S, R)                                                            \
  FORM##_VALUE(char, uplo) FORM##_SIZE(n) FORM##_SIZE(kd) FORM##_SIZE(nrhs)                                 \
  FORM##_ARRAYS(const T, ab, ldab) FORM##_ARRAYS(T, b, ldb) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_pbsv(FORM, T, S, R)                                                             \
  FORM##_VALUE(char, uplo) FORM##_SIZE(n) FORM##_SIZE(kd) FORM##_SIZE(nrhs)                                 \
  FORM##_ARRAYS(T, ab, ldab) FORM##_ARRAYS(T, b, ldb) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gtsv(FORM, T, S, R)                                                             \
  FORM##_SIZE(n) FORM##_SIZE(nrhs) FORM##_VECTORS(const T, dl)                                              \
  FORM##_VECTORS(const T, d) FORM##_VECTORS(const T, du) FORM##_ARRAYS(T, b, ldb)                           \
  FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gtsv_spaced(FORM, T, S, R)                                                      \
  FORM##_SIZE(n) FORM##_ARRAYS(const T, dl, inc_dl) FORM##_ARRAYS(const T, d, inc_d)                        \
  FORM##_ARRAYS(const T, du, inc_du) FORM##_ARRAYS(T, b, inc_b) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_getrf(FORM, T, S, R)                                                            \
  FORM##_SIZE(m) FORM##_SIZE(n) FORM##_ARRAYS(T, a, lda) FORM##_VECTORS(int32_t, ipiv)                      \
  FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_getrs(FORM, T, S, R)                                                            \
  FORM##_VALUE(char, trans) FORM##_SIZE(n) FORM##_SIZE(nrhs)                                                \
  FORM##_ARRAYS(const T, a, lda) FORM##_VECTORS(const int32_t, ipiv) FORM##_ARRAYS(T, b, ldb)               \
  FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gesv(FORM, T, S, R)                                                             \
  FORM##_SIZE(n) FORM##_SIZE(nrhs) FORM##_ARRAYS(T, a, lda)                                                 \
  FORM##_VECTORS(int32_t, ipiv) FORM##_ARRAYS(T, b, ldb) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_getri(FORM, T, S, R)                                                            \
  FORM##_SIZE(n) FORM##_ARRAYS(T, a, lda) FORM##_VECTORS(const int32_t, ipiv)                               \
  FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_inverse(FORM, T, S, R)                                                          \
  FORM##_SIZE(n) FORM##_ARRAYS(const T, a, lda) FORM##_ARRAYS(T, ainv, ldainv)                              \
  FORM##_VALUE(R*, logabsdet) FORM##_VALUE(T*, sign) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_potrf(FORM, T, S, R)                                                            \
  FORM##_VALUE(char, uplo) FORM##_SIZE(n) FORM##_ARRAYS(T, a, lda) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_potrs(FORM, T, S, R)                                                            \
  FORM##_VALUE(char, uplo) FORM##_SIZE(n) FORM##_SIZE(nrhs)                                                 \
  FORM##_ARRAYS(const T, a, lda) FORM##_ARRAYS(T, b, ldb) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_posv(FORM, T, S, R)                                                             \
  FORM##_VALUE(char, uplo) FORM##_SIZE(n) FORM##_SIZE(nrhs) FORM##_ARRAYS(T, a, lda)                        \
  FORM##_ARRAYS(T, b, ldb) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_geqrf(FORM, T, S, R)                                                            \
  FORM##_SIZE(m) FORM##_SIZE(n) FORM##_ARRAYS(T, a, lda) FORM##_VECTORS(T, tau)
#define BASALT_ARGUMENTS_OF_gelqf BASALT_ARGUMENTS_OF_geqrf

#define BASALT_ARGUMENTS_OF_unmqr(FORM, T, S, R)                                                            \
  FORM##_VALUE(char, side) FORM##_VALUE(char, trans) FORM##_SIZE(m) FORM##_SIZE(n)                          \
  FORM##_SIZE(k) FORM##_ARRAYS(const T, a, lda) FORM##_VECTORS(const T, tau)                                \
  FORM##_ARRAYS(T, c, ldc)
#define BASALT_ARGUMENTS_OF_unmlq BASALT_ARGUMENTS_OF_unmqr

#define BASALT_ARGUMENTS_OF_ungqr(FORM, T, S, R)                                                            \
  FORM##_SIZE(m) FORM##_SIZE(n) FORM##_SIZE(k) FORM##_ARRAYS(T, a, lda)                                     \
  FORM##_VECTORS(const T, tau)
#define BASALT_ARGUMENTS_OF_unglq BASALT_ARGUMENTS_OF_ungqr

#define BASALT_ARGUMENTS_OF_gels(FORM, T, S, R)                                                             \
  FORM##_VALUE(char, trans) FORM##_SIZE(m) FORM##_SIZE(n) FORM##_SIZE(nrhs)                                 \
  FORM##_ARRAYS(T, a, lda) FORM##_ARRAYS(T, b, ldb) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gemm(FORM, T, S, R)                                                             \
  FORM##_VALUE(char, transa) FORM##_VALUE(char, transb)                                                     \
  FORM##_SIZE(m) FORM##_SIZE(n) FORM##_SIZE(k)                                                              \
  FORM##_VALUE(S, alpha) FORM##_ARRAYS(const T, a, lda) FORM##_ARRAYS(const T, b, ldb)                      \
  FORM##_VALUE(S, beta) FORM##_ARRAYS(T, c, ldc)

#define BASALT_ARGUMENTS_OF_gemm_with_info(FORM, T, S, R)                                                   \
  BASALT_ARGUMENTS_OF_gemm(FORM, T, S, R) FORM##_VALUE(int32_t*, info)

#define BASALT_ARGUMENTS_OF_gemv(FORM, T, S, R)                                                             \
  FORM##_VALUE(char, trans) FORM##_SIZE(m) FORM##_SIZE(n)                                                   \
  FORM##_VALUE(S, alpha) FORM##_ARRAYS(const T, a, lda) FORM##_ARRAYS(const T, x, incx)                     \
  FORM##_VALUE(S, beta) FORM##_ARRAYS(T, y, incy)

#define BASALT_ARGUMENTS_OF_geru(FORM, T, S, R)                                                             \
  FORM##_SIZE(m) FORM##_SIZE(n) FORM##_VALUE(S, alpha)                                                      \
  FORM##_ARRAYS(const T, x, incx) FORM##_ARRAYS(const T, y, incy) FORM##_ARRAYS(T, a, lda)
#define BASALT_ARGUMENTS_OF_gerc BASALT_ARGUMENTS_OF_geru

#define BASALT_ARGUMENTS_OF_symm(FORM, T, S, R)                                                             \
  FORM##_VALUE(char, side) FORM##_VALUE(char, uplo) FORM##_SIZE(m) FORM##_SIZE(n)                           \
  FORM##_VALUE(S, alpha) FORM##_ARRAYS(const T, a, lda) FORM##_ARRAYS(const T, b, ldb)                      \
  FORM##_VALUE(S, beta) FORM##_ARRAYS(T, c, ldc)
#define BASALT_ARGUMENTS_OF_hemm BASALT_ARGUMENTS_OF_symm

#define BASALT_ARGUMENTS_OF_syrk(FORM, T, S, R)                                                             \
  FORM##_VALUE(char, uplo) FORM##_VALUE(char, trans) FORM##_SIZE(n) FORM##_SIZE(k)                          \
  FORM##_VALUE(S, alpha) FORM##_ARRAYS(const T, a, lda) FORM##_VALUE(S, beta) FORM##_ARRAYS(T, c, ldc)
#define BASALT_ARGUMENTS_OF_herk(FORM, T, S, R) BASALT_ARGUMENTS_OF_syrk(FORM, T, R, R)

#define BASALT_ARGUMENTS_OF_trmm(FORM, T, S, R)                                                             \
  FORM##_VALUE(char, side) FORM##_VALUE(char, uplo) FORM##_VALUE(char, transa) FORM##_VALUE(char, diag)     \
  FORM##_SIZE(m) FORM##_SIZE(n)                                                                             \
  FORM##_VALUE(S, alpha) FORM##_ARRAYS(const T, a, lda) FORM##_ARRAYS(T, b, ldb)
#define BASALT_ARGUMENTS_OF_trsm BASALT_ARGUMENTS_OF_trmm

#define BASALT_ARGUMENTS_OF_copy(FORM, T, S, R)                                                             \
  FORM##_SIZE(n) FORM##_ARRAYS(const T, x, incx) FORM##_ARRAYS(T, y, incy)

#define BASALT_ARGUMENTS_OF_copy_offset(FORM, T, S, R)                                                      \
  FORM##_SIZE(n) FORM##_ARRAYS(const T, x, incx) FORM##_VALUE(int64_t, offset_x)                            \
  FORM##_ARRAYS(T, y, incy) FORM##_VALUE(int64_t, offset_y)

#define BASALT_ARGUMENTS_OF_transpose(FORM, T, S, R)                                                        \
  FORM##_VALUE(char, trans) FORM##_SIZE(m) FORM##_SIZE(n)                                                   \
  FORM##_ARRAYS(const T, a, lda) FORM##_ARRAYS(T, b, ldb)

#define BASALT_ARGUMENTS_OF_transpose_in_place(FORM, T, S, R)                                               \
  FORM##_VALUE(char, trans) FORM##_SIZE(n) FORM##_ARRAYS(T, a, lda)

/* Expands FUNCTION(name, routine, layout, T, S, R) for every C function that runs a routine. */
#define BASALT_FOR_EACH_FUNCTION(FUNCTION)                            \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_VARIED, gbtrf)       \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_VARIED, gbtrs)       \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_VARIED, gbsv)        \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, gbtrf_spaced)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, gbtrs_spaced)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, gbsv_spaced)     \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, pbtrf)           \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, pbtrs)           \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, pbsv)            \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, gtsv)            \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, gtsv_spaced)     \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_VARIED, getrf)       \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_VARIED, getrs)       \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_VARIED, gesv)        \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, getri)           \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, inverse)         \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_VARIED, potrf)       \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_VARIED, potrs)       \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_VARIED, posv)        \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, geqrf)           \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, gelqf)           \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, unmqr)           \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, unmlq)           \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, ungqr)           \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, unglq)           \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_BATCHES, gels)            \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_PER_MEMBER, gemm)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_VARIED_WITH_INFO, gemm)   \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_PER_MEMBER, gemv)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_PER_MEMBER, geru)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_PER_MEMBER, gerc)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_PER_MEMBER, symm)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_PER_MEMBER, hemm)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_PER_MEMBER, syrk)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_PER_MEMBER, herk)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_PER_MEMBER, trmm)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_PER_MEMBER, trsm)    \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_SINGLE, copy)        \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_SINGLE, copy_offset) \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_SINGLE, transpose)   \
  BASALT_IN_EACH_PRECISION(FUNCTION, BASALT_ALSO_SINGLE, transpose_in_place)

#define BASALT_IN_EACH_PRECISION(FUNCTION, FAMILY, routine)                 \
  FAMILY(FUNCTION, basalt_s##routine, routine, float, float)                \
  FAMILY(FUNCTION, basalt_d##routine, routine, double, double)              \
  FAMILY(FUNCTION, basalt_c##routine, routine, basalt_complex_float, float) \
  FAMILY(FUNCTION, basalt_z##routine, routine, basalt_complex_double, double)

/* The functions that a routine has in one precision. Each family includes the one before. */
#define BASALT_BATCHES(FUNCTION, stem, routine, T, Real)                          \
  FUNCTION(stem##_strided, routine, STRIDED, T, T, Real)                          \
  FUNCTION(stem##_batched, routine, BATCHED, T, T, Real)
#define BASALT_ALSO_SINGLE(FUNCTION, stem, routine, T, Real)                      \
  BASALT_BATCHES(FUNCTION, stem, routine, T, Real)                                \
  FUNCTION(stem, routine, SINGLE, T, T, Real)
#define BASALT_ALSO_PER_MEMBER(FUNCTION, stem, routine, T, Real)                  \
  BASALT_ALSO_SINGLE(FUNCTION, stem, routine, T, Real)                            \
  FUNCTION(stem##_strided_per_member, routine, STRIDED, T, const T*, const Real*) \
  FUNCTION(stem##_batched_per_member, routine, BATCHED, T, const T*, const Real*)

/* The functions for members of different sizes. */
#define BASALT_ALSO_VARIED(FUNCTION, stem, routine, T, Real)      \
  BASALT_BATCHES(FUNCTION, stem, routine, T, Real)                \
  FUNCTION(stem##_varied, routine, VARIED, T, T, Real)
#define BASALT_VARIED_WITH_INFO(FUNCTION, stem, routine, T, Real) \
  FUNCTION(stem##_varied, routine##_with_info, VARIED, T, T, Real)

/* The forms that make a C parameter list. */
#define BASALT_SINGLE_VALUE(type, name)         , type name
#define BASALT_SINGLE_SIZE(name)                , int64_t name
#define BASALT_SINGLE_ARRAYS(type, name, step)  , type* name, int64_t step
#define BASALT_SINGLE_COUNT
#define BASALT_STRIDED_VALUE(type, name)        , type name
#define BASALT_STRIDED_SIZE(name)               , int64_t name
#define BASALT_STRIDED_ARRAYS(type, name, step) , type* name, int64_t step, int64_t stride_##name
#define BASALT_STRIDED_VECTORS(type, name)      , type* name, int64_t stride_##name
#define BASALT_STRIDED_COUNT                    , int64_t count
#define BASALT_BATCHED_VALUE(type, name)        , type name
#define BASALT_BATCHED_SIZE(name)               , int64_t name
#define BASALT_BATCHED_ARRAYS(type, name, step) , type* const* name, int64_t step
#define BASALT_BATCHED_VECTORS(type, name)      , type* const* name
#define BASALT_BATCHED_COUNT                    , int64_t count
#define BASALT_VARIED_VALUE(type, name)         , type name
#define BASALT_VARIED_SIZE(name)                , const int64_t* name
#define BASALT_VARIED_ARRAYS(type, name, step)  , type* const* name, const int64_t* step
#define BASALT_VARIED_VECTORS(type, name)       , type* const* name
#define BASALT_VARIED_COUNT                     , int64_t count

#define BASALT_SIGNATURE(name, routine, layout, T, S, R) \
  int name(basalt_queue queue BASALT_ARGUMENTS_OF_##routine(BASALT_##layout, T, S, R) BASALT_##layout##_COUNT)

/* clang-format on */
