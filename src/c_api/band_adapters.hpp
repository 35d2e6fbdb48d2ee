// Each band routine with its arguments in LAPACK's order, for any scalar type and layout.
#pragma once

#include <basalt/band.hpp>

#include <algorithm>

#include "c_api/letter.hpp"
#include "c_api/span_of.hpp"

namespace basalt::c_api {

template <class T>
void call_gbtrf(const Queue& queue, Index m, Index n, Index kl, Index ku, const Batch<T>& ab, Index ldab,
                const Batch<Pivot>& ipiv, Info* info) {
  gbtrf<T>(queue, {ab, m, n, kl, ku, ldab}, {ipiv, std::min(m, n)}, span_of(info, ab.count));
}

template <class T>
void call_gbtrs(const Queue& queue, Letter<Op> trans, Index n, Index kl, Index ku, Index nrhs,
                const Batch<const T>& ab, Index ldab, const Batch<const Pivot>& ipiv, const Batch<T>& b,
                Index ldb, Info* info) {
  gbtrs<T>(queue, trans, {ab, n, n, kl, ku, ldab}, {ipiv, n}, {b, n, nrhs, ldb}, span_of(info, ab.count));
}

template <class T>
void call_gbsv(const Queue& queue, Index n, Index kl, Index ku, Index nrhs, const Batch<T>& ab, Index ldab,
               const Batch<Pivot>& ipiv, const Batch<T>& b, Index ldb, Info* info) {
  gbsv<T>(queue, {ab, n, n, kl, ku, ldab}, {ipiv, n}, {b, n, nrhs, ldb}, span_of(info, ab.count));
}

}  // namespace basalt::c_api
