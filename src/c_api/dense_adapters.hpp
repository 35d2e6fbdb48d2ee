// Each dense routine with its arguments in LAPACK's order, for any scalar type and layout.
#pragma once

#include <basalt/dense.hpp>

#include <algorithm>

#include "c_api/letter.hpp"
#include "c_api/span_of.hpp"

namespace basalt::c_api {

template <class T>
void call_getrf(const Queue& queue, Index m, Index n, const Batch<T>& a, Index lda, const Batch<Pivot>& ipiv,
                Info* info) {
  getrf<T>(queue, {a, m, n, lda}, {ipiv, std::min(m, n)}, span_of(info, a.count));
}

template <class T>
void call_getrs(const Queue& queue, Letter<Op> trans, Index n, Index nrhs, const Batch<const T>& a, Index lda,
                const Batch<const Pivot>& ipiv, const Batch<T>& b, Index ldb, Info* info) {
  getrs<T>(queue, trans, {a, n, n, lda}, {ipiv, n}, {b, n, nrhs, ldb}, span_of(info, a.count));
}

template <class T>
void call_gesv(const Queue& queue, Index n, Index nrhs, const Batch<T>& a, Index lda,
               const Batch<Pivot>& ipiv, const Batch<T>& b, Index ldb, Info* info) {
  gesv<T>(queue, {a, n, n, lda}, {ipiv, n}, {b, n, nrhs, ldb}, span_of(info, a.count));
}

template <class T>
void call_getri(const Queue& queue, Index n, const Batch<T>& a, Index lda, const Batch<const Pivot>& ipiv,
                Info* info) {
  getri<T>(queue, {a, n, n, lda}, {ipiv, n}, span_of(info, a.count));
}

template <class T>
void call_inverse(const Queue& queue, Index n, const Batch<const T>& a, Index lda, const Batch<T>& ainv,
                  Index ldainv, RealPart<T>* logabsdet, T* sign, Info* info) {
  inverse<T>(queue, {a, n, n, lda}, {ainv, n, n, ldainv}, span_of(info, a.count),
             {span_of(logabsdet, a.count), span_of(sign, a.count)});
}

template <class T>
void call_potrf(const Queue& queue, Letter<Uplo> uplo, Index n, const Batch<T>& a, Index lda, Info* info) {
  potrf<T>(queue, uplo, {a, n, n, lda}, span_of(info, a.count));
}

template <class T>
void call_potrs(const Queue& queue, Letter<Uplo> uplo, Index n, Index nrhs, const Batch<const T>& a,
                Index lda, const Batch<T>& b, Index ldb, Info* info) {
  potrs<T>(queue, uplo, {a, n, n, lda}, {b, n, nrhs, ldb}, span_of(info, a.count));
}

template <class T>
void call_posv(const Queue& queue, Letter<Uplo> uplo, Index n, Index nrhs, const Batch<T>& a, Index lda,
               const Batch<T>& b, Index ldb, Info* info) {
  posv<T>(queue, uplo, {a, n, n, lda}, {b, n, nrhs, ldb}, span_of(info, a.count));
}

template <class T>
void call_geqrf(const Queue& queue, Index m, Index n, const Batch<T>& a, Index lda, const Batch<T>& tau) {
  geqrf<T>(queue, {a, m, n, lda}, {tau, std::min(m, n)});
}

template <class T>
void call_gelqf(const Queue& queue, Index m, Index n, const Batch<T>& a, Index lda, const Batch<T>& tau) {
  gelqf<T>(queue, {a, m, n, lda}, {tau, std::min(m, n)});
}

template <class T>
void call_unmqr(const Queue& queue, Letter<Side> side, Letter<Op> trans, Index m, Index n, Index k,
                const Batch<const T>& a, Index lda, const Batch<const T>& tau, const Batch<T>& c, Index ldc) {
  unmqr<T>(queue, side, trans, {a, side == Side::Left ? m : n, k, lda}, {tau, k}, {c, m, n, ldc});
}

template <class T>
void call_unmlq(const Queue& queue, Letter<Side> side, Letter<Op> trans, Index m, Index n, Index k,
                const Batch<const T>& a, Index lda, const Batch<const T>& tau, const Batch<T>& c, Index ldc) {
  unmlq<T>(queue, side, trans, {a, k, side == Side::Left ? m : n, lda}, {tau, k}, {c, m, n, ldc});
}

template <class T>
void call_ungqr(const Queue& queue, Index m, Index n, Index k, const Batch<T>& a, Index lda,
                const Batch<const T>& tau) {
  ungqr<T>(queue, {a, m, n, lda}, {tau, k});
}

template <class T>
void call_unglq(const Queue& queue, Index m, Index n, Index k, const Batch<T>& a, Index lda,
                const Batch<const T>& tau) {
  unglq<T>(queue, {a, m, n, lda}, {tau, k});
}

template <class T>
void call_gels(const Queue& queue, Letter<Op> trans, Index m, Index n, Index nrhs, const Batch<T>& a,
               Index lda, const Batch<T>& b, Index ldb, Info* info) {
  gels<T>(queue, trans, {a, m, n, lda}, {b, std::max(m, n), nrhs, ldb}, span_of(info, a.count));
}

}  // namespace basalt::c_api
