#pragma once

#include <basalt/ompBLAS.hpp>

namespace delayed_update {

namespace omp_blas = qmcplusplus::ompBLAS;

/// The cycle's calls as QMCPACK makes them.
struct DropIn {
  using T = double;
  int count;
  omp_blas::ompBLAS_handle handle = 0;

  void copy(int n, const T* const* x, T* const* y) { omp_blas::copy_batched(handle, n, x, 1, y, 1, count); }

  void gemv(char trans, int m, int n, const T* alpha, const T* const* a, int lda, const T* const* x,
            const T* beta, T* const* y, int incy) {
    omp_blas::gemv_batched(handle, trans, m, n, alpha, a, lda, x, 1, beta, y, incy, count);
  }

  void ger(int m, int n, const T* alpha, const T* const* x, const T* const* y, int incy, T* const* a,
           int lda) {
    omp_blas::ger_batched(handle, m, n, alpha, x, 1, y, incy, a, lda, count);
  }

  void gemm(char transa, int m, int n, int k, T alpha, const T* const* a, int lda, const T* const* b, int ldb,
            T beta, T* const* c, int ldc) {
    omp_blas::gemm_batched(handle, transa, 'N', m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count);
  }
};

}  // namespace delayed_update
