// BLAS and transposes for batches. Sizes come from the views, and the count from the output. An output shares
// no entry with an input. Where beta is 0 the output is not read, and where alpha is 0 the inputs are not.
#pragma once

#include <basalt/export.h>
#include <basalt/queue.hpp>
#include <basalt/types.hpp>
#include <basalt/views.hpp>

namespace basalt {

/// C = alpha op_a(A) op_b(B) + beta C.
template <class T>
BASALT_API void gemm(const Queue& queue, Op op_a, Op op_b, const CoefficientOf<T>& alpha,
                     const Input<MatrixBatch, T>& a, const Input<MatrixBatch, T>& b,
                     const CoefficientOf<T>& beta, const MatrixBatch<T>& c);

/// y = alpha op(A) x + beta y. As in BLAS, an empty A leaves y as it is.
template <class T>
BASALT_API void gemv(const Queue& queue, Op op, const CoefficientOf<T>& alpha, const Input<MatrixBatch, T>& a,
                     const Input<VectorBatch, T>& x, const CoefficientOf<T>& beta, const VectorBatch<T>& y);

/// A += alpha x y^T.
template <class T>
BASALT_API void geru(const Queue& queue, const CoefficientOf<T>& alpha, const Input<VectorBatch, T>& x,
                     const Input<VectorBatch, T>& y, const MatrixBatch<T>& a);

/// A += alpha x y^H.
template <class T>
BASALT_API void gerc(const Queue& queue, const CoefficientOf<T>& alpha, const Input<VectorBatch, T>& x,
                     const Input<VectorBatch, T>& y, const MatrixBatch<T>& a);

/// y = x. `Batch::shifted` gives either side an offset.
template <class T>
BASALT_API void copy(const Queue& queue, const Input<VectorBatch, T>& x, const VectorBatch<T>& y);

/// B = op(A), where `op` is Trans or ConjTrans.
template <class T>
BASALT_API void transpose(const Queue& queue, Op op, const Input<MatrixBatch, T>& a, const MatrixBatch<T>& b);

/// A = op(A) for a square A, where `op` is Trans or ConjTrans.
template <class T>
BASALT_API void transpose(const Queue& queue, Op op, const MatrixBatch<T>& a);

/// C = alpha A B + beta C, or alpha B A + beta C on the right. A is symmetric, given by one triangle.
template <class T>
BASALT_API void symm(const Queue& queue, Side side, Uplo uplo, const CoefficientOf<T>& alpha,
                     const Input<MatrixBatch, T>& a, const Input<MatrixBatch, T>& b,
                     const CoefficientOf<T>& beta, const MatrixBatch<T>& c);

/// As symm, for a Hermitian A. The imaginary part of its diagonal counts as 0.
template <class T>
BASALT_API void hemm(const Queue& queue, Side side, Uplo uplo, const CoefficientOf<T>& alpha,
                     const Input<MatrixBatch, T>& a, const Input<MatrixBatch, T>& b,
                     const CoefficientOf<T>& beta, const MatrixBatch<T>& c);

/// One triangle of C = alpha op(A) op(A)^T + beta C. For complex types, `op` is not ConjTrans.
template <class T>
BASALT_API void syrk(const Queue& queue, Uplo uplo, Op op, const CoefficientOf<T>& alpha,
                     const Input<MatrixBatch, T>& a, const CoefficientOf<T>& beta, const MatrixBatch<T>& c);

/// One triangle of C = alpha op(A) op(A)^H + beta C, with a real diagonal. For complex types, `op` is not
/// Trans.
template <class T>
BASALT_API void herk(const Queue& queue, Uplo uplo, Op op, const CoefficientOf<RealPart<T>>& alpha,
                     const Input<MatrixBatch, T>& a, const CoefficientOf<RealPart<T>>& beta,
                     const MatrixBatch<T>& c);

/// B = alpha op(A) B, or alpha B op(A) on the right, for a triangular A.
template <class T>
BASALT_API void trmm(const Queue& queue, Side side, Uplo uplo, Op op, Diag diag,
                     const CoefficientOf<T>& alpha, const Input<MatrixBatch, T>& a, const MatrixBatch<T>& b);

/// Overwrites B with the solution of op(A) X = alpha B, or X op(A) = alpha B on the right, for a triangular
/// A. The unknowns that belong to a zero on A's diagonal are not finite.
template <class T>
BASALT_API void trsm(const Queue& queue, Side side, Uplo uplo, Op op, Diag diag,
                     const CoefficientOf<T>& alpha, const Input<MatrixBatch, T>& a, const MatrixBatch<T>& b);

}  // namespace basalt
