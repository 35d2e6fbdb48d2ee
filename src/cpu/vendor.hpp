// The one place where the library calls the system's BLAS.
#pragma once

#include <basalt/types.hpp>

#include <complex>

#include "cpu/blas_pool.hpp"

namespace basalt::cpu {

/// While it lives, the system's BLAS works on the threads that call it from here on: its own would compete
/// with Basalt's, and may flush subnormals. Afterwards it has its former setting.
class SerialVendor {
 public:
  SerialVendor();
  SerialVendor(const SerialVendor&) = delete;
  SerialVendor& operator=(const SerialVendor&) = delete;
  ~SerialVendor();

 private:
  int callers_threads_;
  SerialBlasPool pool_;
};

/// BLAS's gemm, with complex types for every precision's scalars.
struct VendorGemm {
  Precision precision;
  Op op_a;
  Op op_b;
  int m;
  int n;
  int k;
  std::complex<double> alpha;
  const void* a;
  int lda;
  const void* b;
  int ldb;
  std::complex<double> beta;
  void* c;
  int ldc;

  void run() const;
};

}  // namespace basalt::cpu
