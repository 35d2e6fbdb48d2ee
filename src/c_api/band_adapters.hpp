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

template <class T>
void call_gbtrf_spaced(const Queue& queue, Index m, Index n, Index kl, Index ku, const Batch<T>& ab,
                       Index inc_ab, const Batch<Pivot>& ipiv, Index inc_ipiv, Info* info) {
  gbtrf<T>(queue, {ab, m, n, kl, ku, band_rows(kl, ku), inc_ab}, {ipiv, std::min(m, n), inc_ipiv},
           span_of(info, ab.count));
}

template <class T>
void call_gbtrs_spaced(const Queue& queue, Letter<Op> trans, Index n, Index kl, Index ku,
                       const Batch<const T>& ab, Index inc_ab, const Batch<const Pivot>& ipiv, Index inc_ipiv,
                       const Batch<T>& b, Index inc_b, Info* info) {
  gbtrs(queue, trans, {ab, n, n, kl, ku, band_rows(kl, ku), inc_ab}, {ipiv, n, inc_ipiv},
        VectorBatch<T>{b, n, inc_b}, span_of(info, ab.count));
}

template <class T>
void call_gbsv_spaced(const Queue& queue, Index n, Index kl, Index ku, const Batch<T>& ab, Index inc_ab,
                      const Batch<Pivot>& ipiv, Index inc_ipiv, const Batch<T>& b, Index inc_b, Info* info) {
  gbsv<T>(queue, {ab, n, n, kl, ku, band_rows(kl, ku), inc_ab}, {ipiv, n, inc_ipiv},
          VectorBatch<T>{b, n, inc_b}, span_of(info, ab.count));
}

template <class T>
void call_pbtrf(const Queue& queue, Letter<Uplo> uplo, Index n, Index kd, const Batch<T>& ab, Index ldab,
                Info* info) {
  pbtrf<T>(queue, uplo, {ab, n, kd, ldab}, span_of(info, ab.count));
}

template <class T>
void call_pbtrs(const Queue& queue, Letter<Uplo> uplo, Index n, Index kd, Index nrhs,
                const Batch<const T>& ab, Index ldab, const Batch<T>& b, Index ldb, Info* info) {
  pbtrs<T>(queue, uplo, {ab, n, kd, ldab}, {b, n, nrhs, ldb}, span_of(info, ab.count));
}

template <class T>
void call_pbsv(const Queue& queue, Letter<Uplo> uplo, Index n, Index kd, Index nrhs, const Batch<T>& ab,
               Index ldab, const Batch<T>& b, Index ldb, Info* info) {
  pbsv<T>(queue, uplo, {ab, n, kd, ldab}, {b, n, nrhs, ldb}, span_of(info, ab.count));
}

template <class T>
void call_gtsv(const Queue& queue, Index n, Index nrhs, const Batch<const T>& dl, const Batch<const T>& d,
               const Batch<const T>& du, const Batch<T>& b, Index ldb, Info* info) {
  const Index beside = std::max<Index>(n, 1) - 1;
  gtsv(queue, {{dl, beside}, {d, n}, {du, beside}}, MatrixBatch<T>{b, n, nrhs, ldb}, span_of(info, d.count));
}

template <class T>
void call_gtsv_spaced(const Queue& queue, Index n, const Batch<const T>& dl, Index inc_dl,
                      const Batch<const T>& d, Index inc_d, const Batch<const T>& du, Index inc_du,
                      const Batch<T>& b, Index inc_b, Info* info) {
  const Index beside = std::max<Index>(n, 1) - 1;
  gtsv(queue, {{dl, beside, inc_dl}, {d, n, inc_d}, {du, beside, inc_du}}, VectorBatch<T>{b, n, inc_b},
       span_of(info, d.count));
}

}  // namespace basalt::c_api
