// LU, Cholesky, QR and LQ for batches of dense matrices. Factors, pivots and `info` are LAPACK's. A member
// that fails gets a solution of NaN. Where `info` has a default, it may be left out.
#pragma once

#include <basalt/export.h>
#include <basalt/queue.hpp>
#include <basalt/types.hpp>
#include <basalt/views.hpp>

#include <span>
#include <type_traits>

namespace basalt {

/// Where `inverse` puts each member's determinant, which is sign * exp(log_abs). Either may be left out.
template <class T>
struct Determinants {
  /// Minus infinity for a singular member.
  std::span<RealPart<T>> log_abs;
  /// Of modulus 1, or 0 for a singular member.
  std::span<T> sign;
};

/// Overwrites each member of `a` with L and U of A = P L U. `info` is 0, or the first j with U(j, j) = 0.
template <class T>
BASALT_API void getrf(const Queue& queue, const MatrixBatch<T>& a, const VectorBatch<Pivot>& pivots,
                      std::span<Info> info);

/// Overwrites `b` with the solution of op(A) X = B, given getrf's factors. `info` is as in gbtrs.
template <class T>
BASALT_API void getrs(const Queue& queue, Op op, const Input<MatrixBatch, T>& factors,
                      const VectorBatch<const Pivot>& pivots, const MatrixBatch<T>& b,
                      std::span<Info> info = {});

/// getrf, then getrs.
template <class T>
BASALT_API void gesv(const Queue& queue, const MatrixBatch<T>& a, const VectorBatch<Pivot>& pivots,
                     const MatrixBatch<T>& b, std::span<Info> info);

/// Overwrites getrf's factors with the inverse of A. `info` is as in gbtrs.
template <class T>
BASALT_API void getri(const Queue& queue, const MatrixBatch<T>& factors,
                      const VectorBatch<const Pivot>& pivots, std::span<Info> info);

/// Inverts A with partial pivoting. `inverses` is either `a` itself or apart from it. `info` is as in getrf.
template <class T>
BASALT_API void inverse(const Queue& queue, const Input<MatrixBatch, T>& a, const MatrixBatch<T>& inverses,
                        std::span<Info> info, const std::type_identity_t<Determinants<T>>& determinants = {});

/// Overwrites one triangle of a Hermitian A with its factor: A = L L^H or U^H U. `info` is 0, or the order of
/// the first leading minor that is not positive. That diagonal entry is then not positive either.
template <class T>
BASALT_API void potrf(const Queue& queue, Uplo uplo, const MatrixBatch<T>& a, std::span<Info> info);

/// Overwrites `b` with the solution of A X = B, given potrf's factor. `info` repeats potrf's.
template <class T>
BASALT_API void potrs(const Queue& queue, Uplo uplo, const Input<MatrixBatch, T>& factor,
                      const MatrixBatch<T>& b, std::span<Info> info = {});

/// potrf, then potrs.
template <class T>
BASALT_API void posv(const Queue& queue, Uplo uplo, const MatrixBatch<T>& a, const MatrixBatch<T>& b,
                     std::span<Info> info);

/// Overwrites A with R of A = Q R, and below it the reflectors of Q. `tau` gets their min(m, n) scalars.
template <class T>
BASALT_API void geqrf(const Queue& queue, const MatrixBatch<T>& a, const VectorBatch<T>& tau);

/// As geqrf for A = L Q, with the reflectors in the rows.
template <class T>
BASALT_API void gelqf(const Queue& queue, const MatrixBatch<T>& a, const VectorBatch<T>& tau);

/// C = op(Q) C, or C op(Q) on the right, where Q is made of geqrf's first `tau.size` reflectors. For complex
/// types, `op` is not Trans.
template <class T>
BASALT_API void unmqr(const Queue& queue, Side side, Op op, const Input<MatrixBatch, T>& reflectors,
                      const Input<VectorBatch, T>& tau, const MatrixBatch<T>& c);

/// As unmqr, with gelqf's reflectors.
template <class T>
BASALT_API void unmlq(const Queue& queue, Side side, Op op, const Input<MatrixBatch, T>& reflectors,
                      const Input<VectorBatch, T>& tau, const MatrixBatch<T>& c);

/// Overwrites the m x n `a`, which begins with `tau.size` <= n <= m of geqrf's reflectors, with the first n
/// columns of Q.
template <class T>
BASALT_API void ungqr(const Queue& queue, const MatrixBatch<T>& a, const Input<VectorBatch, T>& tau);

/// As ungqr, for the first m <= n rows of gelqf's Q.
template <class T>
BASALT_API void unglq(const Queue& queue, const MatrixBatch<T>& a, const Input<VectorBatch, T>& tau);

/// Solves op(A) X = B by least squares, or with least norm if it has more unknowns than equations. `b` has
/// max(m, n) rows, and begins with B before the call and with X after it. A is overwritten as by geqrf, or by
/// gelqf if m < n. `info` is 0, or the first of A's columns (rows if m < n) that depends on those before it,
/// to working precision and whatever their scales. For complex types, `op` is not Trans.
template <class T>
BASALT_API void gels(const Queue& queue, Op op, const MatrixBatch<T>& a, const MatrixBatch<T>& b,
                     std::span<Info> info);

}  // namespace basalt
