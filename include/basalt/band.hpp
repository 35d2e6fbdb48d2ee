// LU with partial pivoting, and Cholesky, for batches of band matrices. Factors and pivots are
// interchangeable with LAPACK's. `info` has an entry a member and lies on the queue's device, like every
// other array.
#pragma once

#include <basalt/export.h>
#include <basalt/queue.hpp>
#include <basalt/types.hpp>
#include <basalt/views.hpp>

#include <span>

namespace basalt {

/// Overwrites each member of `a` with its factors. `info` is 0, or the first j with U(j, j) = 0, from 1.
template <class T>
BASALT_API void gbtrf(const Queue& queue, const BandBatch<T>& a, const VectorBatch<Pivot>& pivots,
                      std::span<Info> info);

/// Overwrites `b` with the solution of op(A) X = B, given gbtrf's factors. The solution is NaN for a member
/// with a zero on U's diagonal or with `bad_pivots`; `info`, which may be left out, says which.
template <class T>
BASALT_API void gbtrs(const Queue& queue, Op op, const Input<BandBatch, T>& factors,
                      const VectorBatch<const Pivot>& pivots, const MatrixBatch<T>& b,
                      std::span<Info> info = {});

/// gbtrf, then gbtrs, in fewer passes over memory.
template <class T>
BASALT_API void gbsv(const Queue& queue, const BandBatch<T>& a, const VectorBatch<Pivot>& pivots,
                     const MatrixBatch<T>& b, std::span<Info> info);

/// gbtrs and gbsv for one right-hand side with any increment, as the interleaved layout needs.
template <class T>
BASALT_API void gbtrs(const Queue& queue, Op op, const Input<BandBatch, T>& factors,
                      const VectorBatch<const Pivot>& pivots, const VectorBatch<T>& b,
                      std::span<Info> info = {});
template <class T>
BASALT_API void gbsv(const Queue& queue, const BandBatch<T>& a, const VectorBatch<Pivot>& pivots,
                     const VectorBatch<T>& b, std::span<Info> info);

/// Overwrites the triangle of each member with its Cholesky factor. `info` is 0, or the order of the first
/// leading minor that is not positive definite.
template <class T>
BASALT_API void pbtrf(const Queue& queue, Uplo uplo, const HermitianBandBatch<T>& a, std::span<Info> info);

/// Overwrites `b` with the solution of A X = B, given pbtrf's factor. The solution is NaN for a member that
/// pbtrf failed on; `info`, which may be left out, says which.
template <class T>
BASALT_API void pbtrs(const Queue& queue, Uplo uplo, const Input<HermitianBandBatch, T>& factor,
                      const MatrixBatch<T>& b, std::span<Info> info = {});

/// pbtrf, then pbtrs.
template <class T>
BASALT_API void pbsv(const Queue& queue, Uplo uplo, const HermitianBandBatch<T>& a, const MatrixBatch<T>& b,
                     std::span<Info> info);

/// Overwrites `b` with the solution of A X = B, with partial pivoting, and leaves A as it is. `info` is as in
/// gbtrf, and the solution of a singular member is NaN.
template <class T>
BASALT_API void gtsv(const Queue& queue, const Input<TridiagonalBatch, T>& a, const MatrixBatch<T>& b,
                     std::span<Info> info);

/// The same for one right-hand side with any increment, as the interleaved layout needs.
template <class T>
BASALT_API void gtsv(const Queue& queue, const Input<TridiagonalBatch, T>& a, const VectorBatch<T>& b,
                     std::span<Info> info);

}  // namespace basalt
