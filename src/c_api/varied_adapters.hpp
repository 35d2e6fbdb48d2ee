// The routines for members of different sizes, with their arguments in LAPACK's order.
#pragma once

#include <basalt/varied.hpp>

#include "c_api/letter.hpp"
#include "c_api/span_of.hpp"
#include "core/before_op.hpp"

namespace basalt::c_api {

template <class T>
void call_gbtrf(const Queue& queue, Size m, Size n, Size kl, Size ku, const Batch<T>& ab, Size ldab,
                const Batch<Pivot>& ipiv, Info* info) {
  varied::gbtrf<T>(queue, {ab, m, n, kl, ku, ldab}, ipiv, span_of(info, ab.count));
}

template <class T>
void call_gbtrs(const Queue& queue, Letter<Op> trans, Size n, Size kl, Size ku, Size nrhs,
                const Batch<const T>& ab, Size ldab, const Batch<const Pivot>& ipiv, const Batch<T>& b,
                Size ldb, Info* info) {
  varied::gbtrs<T>(queue, trans, {ab, n, n, kl, ku, ldab}, ipiv, {b, n, nrhs, ldb}, span_of(info, ab.count));
}

template <class T>
void call_gbsv(const Queue& queue, Size n, Size kl, Size ku, Size nrhs, const Batch<T>& ab, Size ldab,
               const Batch<Pivot>& ipiv, const Batch<T>& b, Size ldb, Info* info) {
  varied::gbsv<T>(queue, {ab, n, n, kl, ku, ldab}, ipiv, {b, n, nrhs, ldb}, span_of(info, ab.count));
}

template <class T>
void call_getrf(const Queue& queue, Size m, Size n, const Batch<T>& a, Size lda, const Batch<Pivot>& ipiv,
                Info* info) {
  varied::getrf<T>(queue, {a, m, n, lda}, ipiv, span_of(info, a.count));
}

template <class T>
void call_getrs(const Queue& queue, Letter<Op> trans, Size n, Size nrhs, const Batch<const T>& a, Size lda,
                const Batch<const Pivot>& ipiv, const Batch<T>& b, Size ldb, Info* info) {
  varied::getrs<T>(queue, trans, {a, n, n, lda}, ipiv, {b, n, nrhs, ldb}, span_of(info, a.count));
}

template <class T>
void call_gesv(const Queue& queue, Size n, Size nrhs, const Batch<T>& a, Size lda, const Batch<Pivot>& ipiv,
               const Batch<T>& b, Size ldb, Info* info) {
  varied::gesv<T>(queue, {a, n, n, lda}, ipiv, {b, n, nrhs, ldb}, span_of(info, a.count));
}

template <class T>
void call_potrf(const Queue& queue, Letter<Uplo> uplo, Size n, const Batch<T>& a, Size lda, Info* info) {
  varied::potrf<T>(queue, uplo, {a, n, n, lda}, span_of(info, a.count));
}

template <class T>
void call_potrs(const Queue& queue, Letter<Uplo> uplo, Size n, Size nrhs, const Batch<const T>& a, Size lda,
                const Batch<T>& b, Size ldb, Info* info) {
  varied::potrs<T>(queue, uplo, {a, n, n, lda}, {b, n, nrhs, ldb}, span_of(info, a.count));
}

template <class T>
void call_posv(const Queue& queue, Letter<Uplo> uplo, Size n, Size nrhs, const Batch<T>& a, Size lda,
               const Batch<T>& b, Size ldb, Info* info) {
  varied::posv<T>(queue, uplo, {a, n, n, lda}, {b, n, nrhs, ldb}, span_of(info, a.count));
}

template <class T>
void call_gemm_with_info(const Queue& queue, Letter<Op> transa, Letter<Op> transb, Size m, Size n, Size k,
                         T alpha, const Batch<const T>& a, Size lda, const Batch<const T>& b, Size ldb,
                         T beta, const Batch<T>& c, Size ldc, Info* info) {
  varied::gemm<T>(queue, transa, transb, alpha, before_op<VariedMatrices>(transa, a, m, k, lda),
                  before_op<VariedMatrices>(transb, b, k, n, ldb), beta, {c, m, n, ldc},
                  span_of(info, c.count));
}

}  // namespace basalt::c_api
