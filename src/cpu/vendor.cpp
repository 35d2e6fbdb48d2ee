#include "cpu/vendor.hpp"

#include <cblas.h>
#include <omp.h>

namespace basalt::cpu {
namespace {

CBLAS_TRANSPOSE to_cblas(Op op) {
  if (op == Op::NoTrans) return CblasNoTrans;
  return op == Op::Trans ? CblasTrans : CblasConjTrans;
}

}  // namespace

// A BLAS that uses OpenMP follows the calling thread's setting.
SerialVendor::SerialVendor() : callers_threads_(omp_get_max_threads()) { omp_set_num_threads(1); }

SerialVendor::~SerialVendor() { omp_set_num_threads(callers_threads_); }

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
