#include <algorithm>
#include <complex>
#include <vector>

#include "dense_peers.hpp"
#include "lapacke.hpp"

namespace basalt::bench {

template <Scalar T>
void run_lapack(const DenseCase& dense, const DenseArrays<T>& member) {
  constexpr int layout = LAPACK_COL_MAJOR;
  T* const a = member.a;
  T* const b = member.b;
  T* const tau = member.tau;
  Pivot* const pivots = member.pivots;
  const lapack_int m = narrow(dense.a.rows);
  const lapack_int n = narrow(dense.a.columns);
  const lapack_int k = narrow(dense.steps);
  const lapack_int ldb = narrow(dense.b.rows);
  const lapack_int nrhs = narrow(dense.b.columns);
  const auto uplo = static_cast<char>(dense.uplo);
  const auto side = static_cast<char>(dense.side);
  const char trans = dense.op == Op::ConjTrans && std::floating_point<T> ? 'T' : static_cast<char>(dense.op);
  // Enough for LAPACK's largest blocks.
  const lapack_int size = 64 * (std::max({m, n, ldb, nrhs}) + 66) + n;
  const auto work = [size] {
    thread_local std::vector<T> values;
    if (std::ssize(values) < size) values.resize(size);
    return values.data();
  };
  *member.info = [&]() -> lapack_int {
    switch (dense.routine) {
      case Routine::Getrf:
        return BASALT_LAPACKE(getrf)(layout, m, n, a, m, pivots);
      case Routine::Getrs:
        return BASALT_LAPACKE(getrs)(layout, trans, n, nrhs, a, n, pivots, b, n);
      case Routine::Gesv:
        return BASALT_LAPACKE(gesv)(layout, n, nrhs, a, n, pivots, b, n);
      case Routine::Getri:
        return BASALT_LAPACKE(getri)(layout, n, a, n, pivots, work(), size);
      case Routine::Inverse:
        std::copy_n(a, dense.a.size(), b);
        BASALT_LAPACKE(getrf)(layout, n, n, b, n, pivots);
        return BASALT_LAPACKE(getri)(layout, n, b, n, pivots, work(), size);
      case Routine::Potrf:
        return BASALT_LAPACKE(potrf)(layout, uplo, n, a, n);
      case Routine::Potrs:
        return BASALT_LAPACKE(potrs)(layout, uplo, n, nrhs, a, n, b, n);
      case Routine::Posv:
        return BASALT_LAPACKE(posv)(layout, uplo, n, nrhs, a, n, b, n);
      case Routine::Geqrf:
        return BASALT_LAPACKE(geqrf)(layout, m, n, a, m, tau, work(), size);
      case Routine::Gelqf:
        return BASALT_LAPACKE(gelqf)(layout, m, n, a, m, tau, work(), size);
      case Routine::Unmqr:
        return BASALT_LAPACKE_AS(ormqr, unmqr)(layout, side, trans, ldb, nrhs, k, a, m, tau, b, ldb, work(),
                                               size);
      case Routine::Unmlq:
        return BASALT_LAPACKE_AS(ormlq, unmlq)(layout, side, trans, ldb, nrhs, k, a, m, tau, b, ldb, work(),
                                               size);
      case Routine::Ungqr:
        return BASALT_LAPACKE_AS(orgqr, ungqr)(layout, m, n, k, a, m, tau, work(), size);
      case Routine::Unglq:
        return BASALT_LAPACKE_AS(orglq, unglq)(layout, m, n, k, a, m, tau, work(), size);
      default:
        return BASALT_LAPACKE(gels)(layout, trans, m, n, nrhs, a, m, b, ldb, work(), size);
    }
  }();
}

template void run_lapack(const DenseCase&, const DenseArrays<float>&);
template void run_lapack(const DenseCase&, const DenseArrays<double>&);
template void run_lapack(const DenseCase&, const DenseArrays<std::complex<float>>&);
template void run_lapack(const DenseCase&, const DenseArrays<std::complex<double>>&);

}  // namespace basalt::bench
