// LU with partial pivoting for batches of band matrices. Factors and pivots are interchangeable with
// LAPACK's. `info` has an entry a member and lies on the queue's device, like every other array.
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

}  // namespace basalt
