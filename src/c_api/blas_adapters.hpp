// Each BLAS routine with its arguments in BLAS's order, for any scalar type and layout.
#pragma once

#include <basalt/blas.hpp>

#include "c_api/letter.hpp"
#include "core/before_op.hpp"

namespace basalt::c_api {

/// alpha or beta as C gives it: a value, or an array with one for each member.
template <class T>
struct Scale : Coefficient<T> {
  Scale(T value) : Coefficient<T>(value) {}
  Scale(const T* values) : Coefficient<T>(per_member(values)) {}
};

/// The square matrices that stand on one side of m x n ones.
template <class T>
MatrixBatch<T> beside(Side side, const Batch<T>& members, Index m, Index n, Index ld) {
  const Index order = side == Side::Left ? m : n;
  return {members, order, order, ld};
}

template <class T>
void call_gemm(const Queue& queue, Letter<Op> transa, Letter<Op> transb, Index m, Index n, Index k,
               const Scale<T>& alpha, const Batch<const T>& a, Index lda, const Batch<const T>& b, Index ldb,
               const Scale<T>& beta, const Batch<T>& c, Index ldc) {
  gemm<T>(queue, transa, transb, alpha, before_op(transa, a, m, k, lda), before_op(transb, b, k, n, ldb),
          beta, {c, m, n, ldc});
}

template <class T>
void call_gemv(const Queue& queue, Letter<Op> trans, Index m, Index n, const Scale<T>& alpha,
               const Batch<const T>& a, Index lda, const Batch<const T>& x, Index incx, const Scale<T>& beta,
               const Batch<T>& y, Index incy) {
  const bool plain = trans == Op::NoTrans;
  gemv<T>(queue, trans, alpha, {a, m, n, lda}, {x, plain ? n : m, incx}, beta, {y, plain ? m : n, incy});
}

template <class T, auto routine = geru<T>>
void call_geru(const Queue& queue, Index m, Index n, const Scale<T>& alpha, const Batch<const T>& x,
               Index incx, const Batch<const T>& y, Index incy, const Batch<T>& a, Index lda) {
  routine(queue, alpha, {x, m, incx}, {y, n, incy}, {a, m, n, lda});
}
template <class T>
constexpr auto call_gerc = call_geru<T, gerc<T>>;

template <class T, auto routine = symm<T>>
void call_symm(const Queue& queue, Letter<Side> side, Letter<Uplo> uplo, Index m, Index n,
               const Scale<T>& alpha, const Batch<const T>& a, Index lda, const Batch<const T>& b, Index ldb,
               const Scale<T>& beta, const Batch<T>& c, Index ldc) {
  routine(queue, side, uplo, alpha, beside(side, a, m, n, lda), {b, m, n, ldb}, beta, {c, m, n, ldc});
}
template <class T>
constexpr auto call_hemm = call_symm<T, hemm<T>>;

template <class T, class S = T, auto routine = syrk<T>>
void call_syrk(const Queue& queue, Letter<Uplo> uplo, Letter<Op> trans, Index n, Index k,
               const std::type_identity_t<Scale<S>>& alpha, const Batch<const T>& a, Index lda,
               const std::type_identity_t<Scale<S>>& beta, const Batch<T>& c, Index ldc) {
  routine(queue, uplo, trans, alpha, before_op(trans, a, n, k, lda), beta, {c, n, n, ldc});
}
template <class T>
constexpr auto call_herk = call_syrk<T, RealPart<T>, herk<T>>;

template <class T, auto routine = trmm<T>>
void call_trmm(const Queue& queue, Letter<Side> side, Letter<Uplo> uplo, Letter<Op> transa, Letter<Diag> diag,
               Index m, Index n, const Scale<T>& alpha, const Batch<const T>& a, Index lda, const Batch<T>& b,
               Index ldb) {
  routine(queue, side, uplo, transa, diag, alpha, beside(side, a, m, n, lda), {b, m, n, ldb});
}
template <class T>
constexpr auto call_trsm = call_trmm<T, trsm<T>>;

template <class T>
void call_copy(const Queue& queue, Index n, const Batch<const T>& x, Index incx, const Batch<T>& y,
               Index incy) {
  copy<T>(queue, {x, n, incx}, {y, n, incy});
}

template <class T>
void call_copy_offset(const Queue& queue, Index n, const Batch<const T>& x, Index incx, Index offset_x,
                      const Batch<T>& y, Index incy, Index offset_y) {
  call_copy<T>(queue, n, x.shifted(offset_x), incx, y.shifted(offset_y), incy);
}

template <class T>
void call_transpose(const Queue& queue, Letter<Op> trans, Index m, Index n, const Batch<const T>& a,
                    Index lda, const Batch<T>& b, Index ldb) {
  transpose<T>(queue, trans, {a, m, n, lda}, {b, n, m, ldb});
}

template <class T>
void call_transpose_in_place(const Queue& queue, Letter<Op> trans, Index n, const Batch<T>& a, Index lda) {
  transpose<T>(queue, trans, {a, n, n, lda});
}

}  // namespace basalt::c_api
