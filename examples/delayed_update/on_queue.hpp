#pragma once

#include <basalt/blas.hpp>

namespace delayed_update {

/// The cycle's calls on Basalt's own interface.
template <class T>
struct OnQueue {
  basalt::Queue queue;
  int count;
  /// Waits after each call, as ompBLAS does.
  bool is_synchronous;

  void copy(int n, const T* const* x, T* const* y) const {
    basalt::copy<T>(queue, {all(x), n}, {all(y), n});
    finish();
  }

  void gemv(char trans, int m, int n, const T* alpha, const T* const* a, int lda, const T* const* x,
            const T* beta, T* const* y, int incy) const {
    basalt::gemv<T>(queue, basalt::Op{trans}, basalt::per_member(alpha), {all(a), m, n, lda},
                    {all(x), trans == 'N' ? n : m}, basalt::per_member(beta),
                    {all(y), trans == 'N' ? m : n, incy});
    finish();
  }

  void ger(int m, int n, const T* alpha, const T* const* x, const T* const* y, int incy, T* const* a,
           int lda) const {
    basalt::geru<T>(queue, basalt::per_member(alpha), {all(x), m}, {all(y), n, incy}, {all(a), m, n, lda});
    finish();
  }

  void gemm(char transa, int m, int n, int k, T alpha, const T* const* a, int lda, const T* const* b, int ldb,
            T beta, T* const* c, int ldc) const {
    const bool is_plain = transa == 'N';
    basalt::gemm<T>(queue, basalt::Op{transa}, basalt::Op::NoTrans, alpha,
                    {all(a), is_plain ? m : k, is_plain ? k : m, lda}, {all(b), k, n, ldb}, beta,
                    {all(c), m, n, ldc});
    finish();
  }

 private:
  template <class Element>
  basalt::Batch<Element> all(Element* const* addresses) const {
    return basalt::pointers(addresses, count);
  }

  void finish() const {
    if (is_synchronous) queue.sync();
  }
};

}  // namespace delayed_update
