// A drop-in for QMCPACK's ompBLAS, in libbasalt_ompblas.so. This header is C++17.
//
// Matrices are column-major. Every pointer, and every array of pointers or scalars, is memory of the caller's
// default OpenMP device. Calls return 0 when done, or throw a std::runtime_error. The handle is never read.
#pragma once

#include <basalt/export.h>

#include <complex>
#include <cstddef>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace basalt::ompblas {

/// What the caller's own OpenMP runtime says. The library may have another, or none.
struct Caller {
  int default_device = 0;
  int device_count = 0;
  /// omp_target_alloc and omp_target_free.
  void* (*allocate)(std::size_t, int) = nullptr;
  void (*release)(void*, int) = nullptr;
  bool has_libomptarget = false;
};

struct Call {
  Caller caller;
  bool is_batched = false;
  int count = 1;
};

/// One matrix or vector, or a batch of them.
template <class T>
struct Array {
  T* single = nullptr;
  T* const* batch = nullptr;
  /// The leading dimension, or the increment.
  int step = 0;
};

/// One value, or in a batch one a member.
template <class T>
struct Scale {
  T single{};
  const T* batch = nullptr;
};

template <class T>
struct BASALT_API Routines {
  static void gemm(const Call& call, char transa, char transb, int m, int n, int k, T alpha, Array<const T> a,
                   Array<const T> b, T beta, Array<T> c);
  static void gemv(const Call& call, char trans, int m, int n, Scale<T> alpha, Array<const T> a,
                   Array<const T> x, Scale<T> beta, Array<T> y);
  static void ger(const Call& call, int m, int n, Scale<T> alpha, Array<const T> x, Array<const T> y,
                  Array<T> a);
  static void copy(const Call& call, int n, Array<const T> x, Array<T> y);
  static void copy_at(const Call& call, int n, Array<const T> x, int x_offset, Array<T> y, int y_offset);
};

// Each file of a program asks in the way that it was compiled for.
#ifdef _OPENMP
// Weak, because LLVM's runtime has these only in a program that is built with offload.
static void* target_alloc(std::size_t, int) __attribute__((weakref("omp_target_alloc")));
static void target_free(void*, int) __attribute__((weakref("omp_target_free")));
static void register_images(void*) __attribute__((weakref("__tgt_register_lib")));

static inline Caller this_caller() {
  return {omp_get_default_device(), omp_get_num_devices(), target_alloc, target_free,
          register_images != nullptr};
}
#else
static inline Caller this_caller() { return {}; }
#endif

static inline Call single_call() { return {this_caller(), false, 1}; }
static inline Call batched_call(int count) { return {this_caller(), true, count}; }

}  // namespace basalt::ompblas

// NOLINTBEGIN(readability-identifier-naming): the names are QMCPACK's.
namespace qmcplusplus::ompBLAS {

using ompBLAS_status = int;
using ompBLAS_handle = int;
// NOLINTEND(readability-identifier-naming)

template <class T>
static ompBLAS_status gemm(ompBLAS_handle& /*handle*/, char transa, char transb, int m, int n, int k,
                           const T& alpha, const T* a, int lda, const T* b, int ldb, const T& beta, T* c,
                           int ldc) {
  basalt::ompblas::Routines<T>::gemm(basalt::ompblas::single_call(), transa, transb, m, n, k, alpha,
                                     {a, {}, lda}, {b, {}, ldb}, beta, {c, {}, ldc});
  return 0;
}

/// One alpha and one beta, on the host.
template <class T>
static ompBLAS_status gemm_batched(ompBLAS_handle& /*handle*/, char transa, char transb, int m, int n, int k,
                                   const T& alpha, const T* const a[], int lda, const T* const b[], int ldb,
                                   const T& beta, T* const c[], int ldc, int batch_count) {
  basalt::ompblas::Routines<T>::gemm(basalt::ompblas::batched_call(batch_count), transa, transb, m, n, k,
                                     alpha, {{}, a, lda}, {{}, b, ldb}, beta, {{}, c, ldc});
  return 0;
}

template <class T>
static ompBLAS_status gemv(ompBLAS_handle& /*handle*/, char trans, int m, int n, T alpha, const T* a, int lda,
                           const T* x, int incx, T beta, T* y, int incy) {
  basalt::ompblas::Routines<T>::gemv(basalt::ompblas::single_call(), trans, m, n, {alpha, {}}, {a, {}, lda},
                                     {x, {}, incx}, {beta, {}}, {y, {}, incy});
  return 0;
}

/// An alpha and a beta a member, on the device.
template <class T>
static ompBLAS_status gemv_batched(ompBLAS_handle& /*handle*/, char trans, int m, int n, const T* alpha,
                                   const T* const a[], int lda, const T* const x[], int incx, const T* beta,
                                   T* const y[], int incy, int batch_count) {
  basalt::ompblas::Routines<T>::gemv(basalt::ompblas::batched_call(batch_count), trans, m, n, {{}, alpha},
                                     {{}, a, lda}, {{}, x, incx}, {{}, beta}, {{}, y, incy});
  return 0;
}

/// Does not conjugate.
template <class T>
static ompBLAS_status ger(ompBLAS_handle& /*handle*/, int m, int n, T alpha, const T* x, int incx, const T* y,
                          int incy, T* a, int lda) {
  basalt::ompblas::Routines<T>::ger(basalt::ompblas::single_call(), m, n, {alpha, {}}, {x, {}, incx},
                                    {y, {}, incy}, {a, {}, lda});
  return 0;
}

/// An alpha a member, on the device.
template <class T>
static ompBLAS_status ger_batched(ompBLAS_handle& /*handle*/, int m, int n, const T* alpha,
                                  const T* const x[], int incx, const T* const y[], int incy, T* const a[],
                                  int lda, int batch_count) {
  basalt::ompblas::Routines<T>::ger(basalt::ompblas::batched_call(batch_count), m, n, {{}, alpha},
                                    {{}, x, incx}, {{}, y, incy}, {{}, a, lda});
  return 0;
}

template <class T>
static ompBLAS_status copy(ompBLAS_handle& /*handle*/, int n, const T* x, int incx, T* y, int incy) {
  basalt::ompblas::Routines<T>::copy(basalt::ompblas::single_call(), n, {x, {}, incx}, {y, {}, incy});
  return 0;
}

template <class T>
static ompBLAS_status copy_batched(ompBLAS_handle& /*handle*/, int n, const T* const x[], int incx,
                                   T* const y[], int incy, int batch_count) {
  basalt::ompblas::Routines<T>::copy(basalt::ompblas::batched_call(batch_count), n, {{}, x, incx},
                                     {{}, y, incy});
  return 0;
}

/// y[b][y_offset + i * incy] = x[b][x_offset + i * incx], also where an increment is negative.
template <class T>
static ompBLAS_status copy_batched_offset(ompBLAS_handle& /*handle*/, int n, const T* const x[], int x_offset,
                                          int incx, T* const y[], int y_offset, int incy, int batch_count) {
  basalt::ompblas::Routines<T>::copy_at(basalt::ompblas::batched_call(batch_count), n, {{}, x, incx},
                                        x_offset, {{}, y, incy}, y_offset);
  return 0;
}

}  // namespace qmcplusplus::ompBLAS
