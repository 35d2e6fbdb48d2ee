// The peer on the CPU: LAPACK on one matrix, through LAPACKE's _work functions, which do not scan for NaN.
#pragma once

#include <basalt/types.hpp>

#include <string>

namespace basalt::bench {

/// With 1, each later call stays on its caller's thread.
void set_lapack_threads(int threads);

/// "openblas" or "lapack".
std::string lapack_name();

/// For OpenBLAS, its version and the kernel that it picked for this CPU.
std::string lapack_description();

/// Arrays have their least leading dimensions.
template <Scalar T>
struct Lapack {
  static Info gbtrf(Index m, Index n, Index kl, Index ku, T* ab, Pivot* pivots);
  static Info gbtrs(Op op, Index n, Index kl, Index ku, Index nrhs, const T* ab, const Pivot* pivots, T* b);
  static Info gbsv(Index n, Index kl, Index ku, Index nrhs, T* ab, Pivot* pivots, T* b);
  static Info pbtrf(Uplo uplo, Index n, Index kd, T* ab);
  static Info pbtrs(Uplo uplo, Index n, Index kd, Index nrhs, const T* ab, T* b);
  static Info gtsv(Index n, Index nrhs, T* lower, T* diagonal, T* upper, T* b);
};

}  // namespace basalt::bench
