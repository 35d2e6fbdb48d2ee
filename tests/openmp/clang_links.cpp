// Links only if clang gives each routine the symbol that the library's compiler gave it.
#include <basalt/basalt.hpp>

namespace basalt::test {

using T = std::complex<double>;

BASALT_API void call_every_routine(const Queue& queue, const MatrixBatch<T>& a, const VectorBatch<T>& x,
                                   const BandBatch<T>& band, const VectorBatch<Pivot>& pivots, Op op,
                                   Side side, Uplo uplo, Diag diag) {
  gbtrf(queue, band, pivots, {});
  gbtrs(queue, op, band, pivots, a, {});
  gbsv(queue, band, pivots, a, {});
  gemm(queue, op, op, 1, a, a, 1, a);
  gemv(queue, op, 1, a, x, 1, x);
  geru(queue, 1, x, x, a);
  gerc(queue, 1, x, x, a);
  copy(queue, x, x);
  transpose(queue, op, a, a);
  transpose(queue, op, a);
  symm(queue, side, uplo, 1, a, a, 1, a);
  hemm(queue, side, uplo, 1, a, a, 1, a);
  syrk(queue, uplo, op, 1, a, 1, a);
  herk(queue, uplo, op, 1, a, 1, a);
  trmm(queue, side, uplo, op, diag, 1, a, a);
  trsm(queue, side, uplo, op, diag, 1, a, a);
  getrf(queue, a, pivots, {});
  getrs(queue, op, a, pivots, a, {});
  gesv(queue, a, pivots, a, {});
  getri(queue, a, pivots, {});
  inverse(queue, a, a, {});
  potrf(queue, uplo, a, {});
  potrs(queue, uplo, a, a, {});
  posv(queue, uplo, a, a, {});
  geqrf(queue, a, x);
  gelqf(queue, a, x);
  unmqr(queue, side, op, a, x, a);
  unmlq(queue, side, op, a, x, a);
  ungqr(queue, a, x);
  unglq(queue, a, x);
  gels(queue, op, a, a, {});
}

}  // namespace basalt::test
