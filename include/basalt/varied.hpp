// Batches whose members differ in size. Each routine does what its namesake for equal members does.
//
// Sizes lie on the queue's device, so a call cannot refuse them. A member whose sizes it would have refused
// is left alone, and has `bad_sizes` for its info.
#pragma once

#include <basalt/export.h>
#include <basalt/queue.hpp>
#include <basalt/types.hpp>
#include <basalt/views.hpp>

#include <span>

namespace basalt {

inline constexpr Info bad_sizes = -9;

/// One number for the whole batch, or `per_member(array)`.
using Size = Coefficient<Index>;

template <class T>
struct VariedMatrices {
  Batch<T> members;
  Size rows;
  Size columns;
  Size ld;

  operator VariedMatrices<const T>() const { return {members, rows, columns, ld}; }
};

template <class T>
struct VariedBands {
  Batch<T> members;
  Size rows;
  Size columns;
  Size kl;
  Size ku;
  Size ld;

  operator VariedBands<const T>() const { return {members, rows, columns, kl, ku, ld}; }
};

namespace varied {

template <class T>
BASALT_API void gbtrf(const Queue& queue, const VariedBands<T>& a, const Batch<Pivot>& pivots,
                      std::span<Info> info);
template <class T>
BASALT_API void gbtrs(const Queue& queue, Op op, const Input<VariedBands, T>& factors,
                      const Batch<const Pivot>& pivots, const VariedMatrices<T>& b, std::span<Info> info);
template <class T>
BASALT_API void gbsv(const Queue& queue, const VariedBands<T>& a, const Batch<Pivot>& pivots,
                     const VariedMatrices<T>& b, std::span<Info> info);

template <class T>
BASALT_API void getrf(const Queue& queue, const VariedMatrices<T>& a, const Batch<Pivot>& pivots,
                      std::span<Info> info);
template <class T>
BASALT_API void getrs(const Queue& queue, Op op, const Input<VariedMatrices, T>& factors,
                      const Batch<const Pivot>& pivots, const VariedMatrices<T>& b, std::span<Info> info);
template <class T>
BASALT_API void gesv(const Queue& queue, const VariedMatrices<T>& a, const Batch<Pivot>& pivots,
                     const VariedMatrices<T>& b, std::span<Info> info);

template <class T>
BASALT_API void potrf(const Queue& queue, Uplo uplo, const VariedMatrices<T>& a, std::span<Info> info);
template <class T>
BASALT_API void potrs(const Queue& queue, Uplo uplo, const Input<VariedMatrices, T>& factor,
                      const VariedMatrices<T>& b, std::span<Info> info);
template <class T>
BASALT_API void posv(const Queue& queue, Uplo uplo, const VariedMatrices<T>& a, const VariedMatrices<T>& b,
                     std::span<Info> info);

/// `info` is 0 or `bad_sizes`.
template <class T>
BASALT_API void gemm(const Queue& queue, Op op_a, Op op_b, const CoefficientOf<T>& alpha,
                     const Input<VariedMatrices, T>& a, const Input<VariedMatrices, T>& b,
                     const CoefficientOf<T>& beta, const VariedMatrices<T>& c, std::span<Info> info);

}  // namespace varied
}  // namespace basalt
