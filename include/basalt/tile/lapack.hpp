// The tile algorithms as one call each, on column-major arrays on the host or on a GPU. Arguments and `info`
// are those of the BLAS and LAPACK, without work arrays. A call uses the Runtime if there is one, and else
// starts StarPU. It returns when its own results are there.
#pragma once

#include <basalt/tile/algorithms.hpp>

#include <type_traits>

namespace basalt::tile::lapack {

/// Takes its type from the arrays.
template <class T>
using Value = std::type_identity_t<T>;

enum class Part : char { All = 'A', Lower = 'L', Upper = 'U' };

template <class T>
BASALT_API void lacpy(Part uplo, Index m, Index n, const T* a, Index lda, T* b, Index ldb);
template <class T>
BASALT_API void laset(Part uplo, Index m, Index n, Value<T> alpha, Value<T> beta, T* a, Index lda);
/// The m x n B = alpha op(A) + beta B.
template <class T>
BASALT_API void geadd(Op trans, Index m, Index n, Value<T> alpha, const T* a, Index lda, Value<T> beta, T* b,
                      Index ldb);
/// B = op(A) for an m x n A.
template <class T>
BASALT_API void transpose(Op trans, Index m, Index n, const T* a, Index lda, T* b, Index ldb);
template <class T>
BASALT_API void transpose_in_place(Op trans, Index n, T* a, Index lda);

template <class T>
BASALT_API double lange(Norm norm, Index m, Index n, const T* a, Index lda);
template <class T>
BASALT_API double lansy(Norm norm, Uplo uplo, Index n, const T* a, Index lda);
template <class T>
BASALT_API double lanhe(Norm norm, Uplo uplo, Index n, const T* a, Index lda);
template <class T>
BASALT_API double lantr(Norm norm, Uplo uplo, Diag diag, Index m, Index n, const T* a, Index lda);

template <class T>
BASALT_API void gemm(Op transa, Op transb, Index m, Index n, Index k, Value<T> alpha, const T* a, Index lda,
                     const T* b, Index ldb, Value<T> beta, T* c, Index ldc);
template <class T>
BASALT_API void symm(Side side, Uplo uplo, Index m, Index n, Value<T> alpha, const T* a, Index lda,
                     const T* b, Index ldb, Value<T> beta, T* c, Index ldc);
template <class T>
BASALT_API void hemm(Side side, Uplo uplo, Index m, Index n, Value<T> alpha, const T* a, Index lda,
                     const T* b, Index ldb, Value<T> beta, T* c, Index ldc);
template <class T>
BASALT_API void syrk(Uplo uplo, Op trans, Index n, Index k, Value<T> alpha, const T* a, Index lda,
                     Value<T> beta, T* c, Index ldc);
template <class T>
BASALT_API void herk(Uplo uplo, Op trans, Index n, Index k, RealPart<T> alpha, const T* a, Index lda,
                     RealPart<T> beta, T* c, Index ldc);
template <class T>
BASALT_API void syr2k(Uplo uplo, Op trans, Index n, Index k, Value<T> alpha, const T* a, Index lda,
                      const T* b, Index ldb, Value<T> beta, T* c, Index ldc);
template <class T>
BASALT_API void her2k(Uplo uplo, Op trans, Index n, Index k, Value<T> alpha, const T* a, Index lda,
                      const T* b, Index ldb, RealPart<T> beta, T* c, Index ldc);
template <class T>
BASALT_API void trmm(Side side, Uplo uplo, Op trans, Diag diag, Index m, Index n, Value<T> alpha, const T* a,
                     Index lda, T* b, Index ldb);
template <class T>
BASALT_API void trsm(Side side, Uplo uplo, Op trans, Diag diag, Index m, Index n, Value<T> alpha, const T* a,
                     Index lda, T* b, Index ldb);

// Where `info` is not 0, a solution is NaN.

template <class T>
BASALT_API Info potrf(Uplo uplo, Index n, T* a, Index lda);
template <class T>
BASALT_API Info potrs(Uplo uplo, Index n, Index nrhs, const T* a, Index lda, T* b, Index ldb);
template <class T>
BASALT_API Info posv(Uplo uplo, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb);
template <class T>
BASALT_API Info potri(Uplo uplo, Index n, T* a, Index lda);
/// From potrf's factor.
template <class T>
BASALT_API double logdet(Index n, const T* a, Index lda);

template <class T>
BASALT_API Info getrf(Index m, Index n, T* a, Index lda, Pivot* ipiv);
template <class T>
BASALT_API Info getrs(Op trans, Index n, Index nrhs, const T* a, Index lda, const Pivot* ipiv, T* b,
                      Index ldb);
template <class T>
BASALT_API Info gesv(Index n, Index nrhs, T* a, Index lda, Pivot* ipiv, T* b, Index ldb);

template <class T>
BASALT_API void geqrf(Index m, Index n, T* a, Index lda, T* tau);
template <class T>
BASALT_API void gelqf(Index m, Index n, T* a, Index lda, T* tau);
template <class T>
BASALT_API void unmqr(Side side, Op trans, Index m, Index n, Index k, const T* a, Index lda, const T* tau,
                      T* c, Index ldc);
template <class T>
BASALT_API void unmlq(Side side, Op trans, Index m, Index n, Index k, const T* a, Index lda, const T* tau,
                      T* c, Index ldc);
template <class T>
BASALT_API void ungqr(Index m, Index n, Index k, T* a, Index lda, const T* tau);
template <class T>
BASALT_API void unglq(Index m, Index n, Index k, T* a, Index lda, const T* tau);
/// `info` is the first column, or row of a wide A, that depends on those before it.
template <class T>
BASALT_API Info gels(Op trans, Index m, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb);

}  // namespace basalt::tile::lapack
