/* The C interface of the tile library: basalt_tile_<s|d|c|z><routine>, for each routine of
   <basalt/tile/lapack.hpp> and with its arguments. Options are letters. A routine with a result has one more
   argument for it. Return values and basalt_last_error are as in <basalt/basalt.h>. For example:

     int basalt_tile_dposv(char uplo, int64_t n, int64_t nrhs, double* a, int64_t lda, double* b, int64_t ldb,
                           int32_t* info);
     int basalt_tile_zlange(char norm, int64_t m, int64_t n, const basalt_complex_double* a, int64_t lda,
                            double* value); */
#pragma once

#include <basalt/basalt.h>

/* clang-format off */

/* Each routine's arguments, as A(type, name) for the first and B(type, name) for the others. R is the real type
   of T. */
#define BASALT_TILE_lacpy(A, B, T, R) A(char, uplo) B(int64_t, m) B(int64_t, n) B(const T*, a) \
  B(int64_t, lda) B(T*, b) B(int64_t, ldb)
#define BASALT_TILE_laset(A, B, T, R) A(char, uplo) B(int64_t, m) B(int64_t, n) B(T, alpha) B(T, beta) \
  B(T*, a) B(int64_t, lda)
#define BASALT_TILE_geadd(A, B, T, R) A(char, trans) B(int64_t, m) B(int64_t, n) B(T, alpha) B(const T*, a) \
  B(int64_t, lda) B(T, beta) B(T*, b) B(int64_t, ldb)
#define BASALT_TILE_transpose(A, B, T, R) A(char, trans) B(int64_t, m) B(int64_t, n) B(const T*, a) \
  B(int64_t, lda) B(T*, b) B(int64_t, ldb)
#define BASALT_TILE_transpose_in_place(A, B, T, R) A(char, trans) B(int64_t, n) B(T*, a) B(int64_t, lda)
#define BASALT_TILE_lange(A, B, T, R) A(char, norm) B(int64_t, m) B(int64_t, n) B(const T*, a) \
  B(int64_t, lda)
#define BASALT_TILE_lansy(A, B, T, R) A(char, norm) B(char, uplo) B(int64_t, n) B(const T*, a) \
  B(int64_t, lda)
#define BASALT_TILE_lanhe BASALT_TILE_lansy
#define BASALT_TILE_lantr(A, B, T, R) A(char, norm) B(char, uplo) B(char, diag) B(int64_t, m) B(int64_t, n) \
  B(const T*, a) B(int64_t, lda)
#define BASALT_TILE_gemm(A, B, T, R) A(char, transa) B(char, transb) B(int64_t, m) B(int64_t, n) \
  B(int64_t, k) B(T, alpha) B(const T*, a) B(int64_t, lda) B(const T*, b) B(int64_t, ldb) B(T, beta) \
  B(T*, c) B(int64_t, ldc)
#define BASALT_TILE_symm(A, B, T, R) A(char, side) B(char, uplo) B(int64_t, m) B(int64_t, n) B(T, alpha) \
  B(const T*, a) B(int64_t, lda) B(const T*, b) B(int64_t, ldb) B(T, beta) B(T*, c) B(int64_t, ldc)
#define BASALT_TILE_hemm BASALT_TILE_symm
#define BASALT_TILE_syrk(A, B, T, R) A(char, uplo) B(char, trans) B(int64_t, n) B(int64_t, k) B(T, alpha) \
  B(const T*, a) B(int64_t, lda) B(T, beta) B(T*, c) B(int64_t, ldc)
#define BASALT_TILE_herk(A, B, T, R) A(char, uplo) B(char, trans) B(int64_t, n) B(int64_t, k) B(R, alpha) \
  B(const T*, a) B(int64_t, lda) B(R, beta) B(T*, c) B(int64_t, ldc)
#define BASALT_TILE_syr2k(A, B, T, R) A(char, uplo) B(char, trans) B(int64_t, n) B(int64_t, k) B(T, alpha) \
  B(const T*, a) B(int64_t, lda) B(const T*, b) B(int64_t, ldb) B(T, beta) B(T*, c) B(int64_t, ldc)
#define BASALT_TILE_her2k(A, B, T, R) A(char, uplo) B(char, trans) B(int64_t, n) B(int64_t, k) B(T, alpha) \
  B(const T*, a) B(int64_t, lda) B(const T*, b) B(int64_t, ldb) B(R, beta) B(T*, c) B(int64_t, ldc)
#define BASALT_TILE_trmm(A, B, T, R) A(char, side) B(char, uplo) B(char, trans) B(char, diag) B(int64_t, m) \
  B(int64_t, n) B(T, alpha) B(const T*, a) B(int64_t, lda) B(T*, b) B(int64_t, ldb)
#define BASALT_TILE_trsm BASALT_TILE_trmm
#define BASALT_TILE_potrf(A, B, T, R) A(char, uplo) B(int64_t, n) B(T*, a) B(int64_t, lda)
#define BASALT_TILE_potrs(A, B, T, R) A(char, uplo) B(int64_t, n) B(int64_t, nrhs) B(const T*, a) \
  B(int64_t, lda) B(T*, b) B(int64_t, ldb)
#define BASALT_TILE_posv(A, B, T, R) A(char, uplo) B(int64_t, n) B(int64_t, nrhs) B(T*, a) B(int64_t, lda) \
  B(T*, b) B(int64_t, ldb)
#define BASALT_TILE_potri BASALT_TILE_potrf
#define BASALT_TILE_logdet(A, B, T, R) A(int64_t, n) B(const T*, a) B(int64_t, lda)
#define BASALT_TILE_getrf(A, B, T, R) A(int64_t, m) B(int64_t, n) B(T*, a) B(int64_t, lda) \
  B(int32_t*, ipiv)
#define BASALT_TILE_getrs(A, B, T, R) A(char, trans) B(int64_t, n) B(int64_t, nrhs) B(const T*, a) \
  B(int64_t, lda) B(const int32_t*, ipiv) B(T*, b) B(int64_t, ldb)
#define BASALT_TILE_gesv(A, B, T, R) A(int64_t, n) B(int64_t, nrhs) B(T*, a) B(int64_t, lda) \
  B(int32_t*, ipiv) B(T*, b) B(int64_t, ldb)
#define BASALT_TILE_geqrf(A, B, T, R) A(int64_t, m) B(int64_t, n) B(T*, a) B(int64_t, lda) B(T*, tau)
#define BASALT_TILE_gelqf BASALT_TILE_geqrf
#define BASALT_TILE_unmqr(A, B, T, R) A(char, side) B(char, trans) B(int64_t, m) B(int64_t, n) \
  B(int64_t, k) B(const T*, a) B(int64_t, lda) B(const T*, tau) B(T*, c) B(int64_t, ldc)
#define BASALT_TILE_unmlq BASALT_TILE_unmqr
#define BASALT_TILE_ungqr(A, B, T, R) A(int64_t, m) B(int64_t, n) B(int64_t, k) B(T*, a) B(int64_t, lda) \
  B(const T*, tau)
#define BASALT_TILE_unglq BASALT_TILE_ungqr
#define BASALT_TILE_gels(A, B, T, R) A(char, trans) B(int64_t, m) B(int64_t, n) B(int64_t, nrhs) B(T*, a) \
  B(int64_t, lda) B(T*, b) B(int64_t, ldb)

/* The one list of routines, with what each gives besides its arrays. */
#define BASALT_TILE_ROUTINES(F, ...) F(lacpy, NONE, __VA_ARGS__) F(laset, NONE, __VA_ARGS__) \
  F(geadd, NONE, __VA_ARGS__) F(transpose, NONE, __VA_ARGS__) F(transpose_in_place, NONE, __VA_ARGS__) \
  F(lange, VALUE, __VA_ARGS__) F(lansy, VALUE, __VA_ARGS__) F(lanhe, VALUE, __VA_ARGS__) \
  F(lantr, VALUE, __VA_ARGS__) F(gemm, NONE, __VA_ARGS__) F(symm, NONE, __VA_ARGS__) \
  F(hemm, NONE, __VA_ARGS__) F(syrk, NONE, __VA_ARGS__) F(herk, NONE, __VA_ARGS__) \
  F(syr2k, NONE, __VA_ARGS__) F(her2k, NONE, __VA_ARGS__) F(trmm, NONE, __VA_ARGS__) \
  F(trsm, NONE, __VA_ARGS__) F(potrf, INFO, __VA_ARGS__) F(potrs, INFO, __VA_ARGS__) \
  F(posv, INFO, __VA_ARGS__) F(potri, INFO, __VA_ARGS__) F(logdet, VALUE, __VA_ARGS__) \
  F(getrf, INFO, __VA_ARGS__) F(getrs, INFO, __VA_ARGS__) F(gesv, INFO, __VA_ARGS__) \
  F(geqrf, NONE, __VA_ARGS__) F(gelqf, NONE, __VA_ARGS__) F(unmqr, NONE, __VA_ARGS__) \
  F(unmlq, NONE, __VA_ARGS__) F(ungqr, NONE, __VA_ARGS__) F(unglq, NONE, __VA_ARGS__) \
  F(gels, INFO, __VA_ARGS__)

#define BASALT_FOR_EACH_TILE_FUNCTION(F) \
  BASALT_TILE_ROUTINES(F, s, float, float) BASALT_TILE_ROUTINES(F, d, double, double) \
  BASALT_TILE_ROUTINES(F, c, basalt_complex_float, float) BASALT_TILE_ROUTINES(F, z, basalt_complex_double, double)

#define BASALT_TILE_FIRST(type, name) type name
#define BASALT_TILE_NEXT(type, name) , type name
#define BASALT_TILE_NONE(B)
#define BASALT_TILE_INFO(B) B(int32_t*, info)
#define BASALT_TILE_VALUE(B) B(double*, value)
#define BASALT_TILE_SIGNATURE(routine, result, letter, T, R) \
  int basalt_tile_##letter##routine(BASALT_TILE_##routine(BASALT_TILE_FIRST, BASALT_TILE_NEXT, T, R) \
                                    BASALT_TILE_##result(BASALT_TILE_NEXT))

/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

#define BASALT_DECLARE(...) BASALT_API BASALT_TILE_SIGNATURE(__VA_ARGS__);
BASALT_FOR_EACH_TILE_FUNCTION(BASALT_DECLARE)
#undef BASALT_DECLARE

#ifdef __cplusplus
}
#endif
