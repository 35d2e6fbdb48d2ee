#include "lapack.hpp"

#include <basalt/views.hpp>

#include <dlfcn.h>
#include <fmt/core.h>
#include <omp.h>

#include <complex>

#include "lapacke.hpp"

namespace basalt::bench {
namespace {

/// Null unless the LAPACK in use is OpenBLAS, which the system may decide as late as at load time.
template <class Function>
Function* openblas_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace

void set_lapack_threads(int threads) {
  auto* const set_threads = openblas_function<void(int)>("openblas_set_num_threads");
  if (set_threads == nullptr) return;
  // An OpenMP build of OpenBLAS may pass the number on to OpenMP.
  const int own_threads = omp_get_max_threads();
  set_threads(threads);
  omp_set_num_threads(own_threads);
}

std::string lapack_name() {
  return openblas_function<char*()>("openblas_get_config") == nullptr ? "lapack" : "openblas";
}

std::string lapack_description() {
  auto* const configuration = openblas_function<char*()>("openblas_get_config");
  auto* const kernel = openblas_function<char*()>("openblas_get_corename");
  if (configuration == nullptr || kernel == nullptr) return "LAPACK";
  const std::string_view words = configuration();
  const std::string_view name_and_version = words.substr(0, words.find(' ', words.find(' ') + 1));
  return fmt::format("{}, {} kernel", name_and_version, kernel());
}

template <Scalar T>
Info Lapack<T>::gbtrf(Index m, Index n, Index kl, Index ku, T* ab, Pivot* pivots) {
  return BASALT_LAPACKE(gbtrf)(LAPACK_COL_MAJOR, narrow(m), narrow(n), narrow(kl), narrow(ku), ab,
                               narrow(band_rows(kl, ku)), pivots);
}

template <Scalar T>
Info Lapack<T>::gbtrs(Op op, Index n, Index kl, Index ku, Index nrhs, const T* ab, const Pivot* pivots,
                      T* b) {
  return BASALT_LAPACKE(gbtrs)(LAPACK_COL_MAJOR, static_cast<char>(op), narrow(n), narrow(kl), narrow(ku),
                               narrow(nrhs), ab, narrow(band_rows(kl, ku)), pivots, b, narrow(n));
}

template <Scalar T>
Info Lapack<T>::gbsv(Index n, Index kl, Index ku, Index nrhs, T* ab, Pivot* pivots, T* b) {
  return BASALT_LAPACKE(gbsv)(LAPACK_COL_MAJOR, narrow(n), narrow(kl), narrow(ku), narrow(nrhs), ab,
                              narrow(band_rows(kl, ku)), pivots, b, narrow(n));
}

template <Scalar T>
Info Lapack<T>::pbtrf(Uplo uplo, Index n, Index kd, T* ab) {
  return BASALT_LAPACKE(pbtrf)(LAPACK_COL_MAJOR, static_cast<char>(uplo), narrow(n), narrow(kd), ab,
                               narrow(kd + 1));
}

template <Scalar T>
Info Lapack<T>::pbtrs(Uplo uplo, Index n, Index kd, Index nrhs, const T* ab, T* b) {
  return BASALT_LAPACKE(pbtrs)(LAPACK_COL_MAJOR, static_cast<char>(uplo), narrow(n), narrow(kd), narrow(nrhs),
                               ab, narrow(kd + 1), b, narrow(n));
}

template <Scalar T>
Info Lapack<T>::gtsv(Index n, Index nrhs, T* lower, T* diagonal, T* upper, T* b) {
  return BASALT_LAPACKE(gtsv)(LAPACK_COL_MAJOR, narrow(n), narrow(nrhs), lower, diagonal, upper, b,
                              narrow(n));
}

template struct Lapack<float>;
template struct Lapack<double>;
template struct Lapack<std::complex<float>>;
template struct Lapack<std::complex<double>>;

}  // namespace basalt::bench
