#include "cpu/vendor.hpp"

#include <basalt/error.hpp>

#include <dlfcn.h>
#include <omp.h>

#include <array>
#include <cstddef>

// Only its address is used: it marks the BLAS, since the front end has no such symbol.
extern "C" void dgemv_();  // NOLINT(readability-identifier-naming)

namespace basalt::cpu {
namespace {

using FortranGemm = void(const Op*, const Op*, const int*, const int*, const int*, const void*, const void*,
                         const int*, const void*, const int*, const void*, void*, const int*, std::size_t,
                         std::size_t);

/// The BLAS's own. By its plain name, or through CBLAS, it might be that of Basalt's LAPACK front end.
FortranGemm* vendor_gemm(Precision precision) {
  static const auto found = [] {
    Dl_info blas{};
    dladdr(reinterpret_cast<void*>(dgemv_), &blas);
    void* const library = dlopen(blas.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    return std::array{dlsym(library, "sgemm_"), dlsym(library, "dgemm_"), dlsym(library, "cgemm_"),
                      dlsym(library, "zgemm_")};
  }();
  return reinterpret_cast<FortranGemm*>(
      found.at(std::string_view("sdcz").find(static_cast<char>(precision))));
}

}  // namespace

// A BLAS that uses OpenMP follows the calling thread's setting.
SerialVendor::SerialVendor() : callers_threads_(omp_get_max_threads()) {
  if (vendor_gemm(Precision::D) == nullptr)
    throw Error(Error::Kind::Unavailable, "the system's BLAS is no shared library");
  omp_set_num_threads(1);
}

SerialVendor::~SerialVendor() { omp_set_num_threads(callers_threads_); }

void VendorGemm::run() const {
  // A complex number begins with its real part.
  const auto call = [&](const auto& with_alpha, const auto& with_beta) {
    vendor_gemm(precision)(&op_a, &op_b, &m, &n, &k, &with_alpha, a, &lda, b, &ldb, &with_beta, c, &ldc, 1,
                           1);
  };
  if (precision == Precision::D || precision == Precision::Z) return call(alpha, beta);
  call(std::complex<float>(alpha), std::complex<float>(beta));
}

}  // namespace basalt::cpu
