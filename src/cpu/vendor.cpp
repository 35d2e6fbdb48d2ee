#include "cpu/vendor.hpp"

#include <cblas.h>
#include <dlfcn.h>
#include <omp.h>

#include <mutex>

namespace basalt::cpu {
namespace {

/// A BLAS that uses OpenMP follows the calling thread's setting. OpenBLAS on POSIX threads has one setting
/// for the process, which the first of the calls that overlap changes and the last restores.
class OpenBlasPool {
 public:
  void hold() {
    if (!exists_) return;
    const std::scoped_lock lock(mutex_);
    if (holders_++ > 0) return;
    former_size_ = size_();
    resize_(1);
  }

  void release() {
    if (!exists_) return;
    const std::scoped_lock lock(mutex_);
    if (--holders_ == 0) resize_(former_size_);
  }

 private:
  /// Null unless the BLAS is OpenBLAS, which the system may decide as late as at load time.
  template <class Function>
  static Function* find(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
  }

  static bool has_posix_threads() {
    auto* const threading = find<int()>("openblas_get_parallel");
    return threading != nullptr && threading() == 1;
  }

  bool exists_ = has_posix_threads();
  int (*size_)() = find<int()>("openblas_get_num_threads");
  void (*resize_)(int) = find<void(int)>("openblas_set_num_threads");
  std::mutex mutex_;
  int holders_ = 0;
  int former_size_ = 1;
};

OpenBlasPool& openblas_pool() {
  static OpenBlasPool pool;
  return pool;
}

CBLAS_TRANSPOSE to_cblas(Op op) {
  if (op == Op::NoTrans) return CblasNoTrans;
  return op == Op::Trans ? CblasTrans : CblasConjTrans;
}

}  // namespace

SerialVendor::SerialVendor() : callers_threads_(omp_get_max_threads()) {
  omp_set_num_threads(1);
  openblas_pool().hold();
}

SerialVendor::~SerialVendor() {
  openblas_pool().release();
  omp_set_num_threads(callers_threads_);
}

void VendorGemm::run() const {
  const auto call = [&]<class T>(auto* gemm, auto alpha_passed, auto beta_passed) {
    gemm(CblasColMajor, to_cblas(op_a), to_cblas(op_b), m, n, k, alpha_passed, static_cast<const T*>(a), lda,
         static_cast<const T*>(b), ldb, beta_passed, static_cast<T*>(c), ldc);
  };
  const std::complex<float> single_alpha(alpha);
  const std::complex<float> single_beta(beta);
  if (precision == Precision::S) call.operator()<float>(cblas_sgemm, single_alpha.real(), single_beta.real());
  if (precision == Precision::D) call.operator()<double>(cblas_dgemm, alpha.real(), beta.real());
  if (precision == Precision::C) call.operator()<void>(cblas_cgemm, &single_alpha, &single_beta);
  if (precision == Precision::Z) call.operator()<void>(cblas_zgemm, &alpha, &beta);
}

}  // namespace basalt::cpu
