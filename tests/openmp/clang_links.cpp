// Links only if clang gives each routine the symbol that the library's compiler gave it.
#include <basalt/basalt.hpp>

namespace basalt::test {

using T = std::complex<double>;

BASALT_API void call_every_routine(const Queue& queue, const MatrixBatch<T>& a, const VectorBatch<T>& x,
                                   const BandBatch<T>& band, const VectorBatch<Pivot>& pivots) {
  gbtrf(queue, band, pivots, {});
  gbtrs(queue, {}, band, pivots, a, {});
  gbsv(queue, band, pivots, a, {});
  gemm(queue, {}, {}, 1, a, a, 1, a);
  gemv(queue, {}, 1, a, x, 1, x);
  geru(queue, 1, x, x, a);
  gerc(queue, 1, x, x, a);
  copy(queue, x, x);
  transpose(queue, {}, a, a);
  transpose(queue, {}, a);
  symm(queue, {}, {}, 1, a, a, 1, a);
  hemm(queue, {}, {}, 1, a, a, 1, a);
  syrk(queue, {}, {}, 1, a, 1, a);
  herk(queue, {}, {}, 1, a, 1, a);
  trmm(queue, {}, {}, {}, {}, 1, a, a);
  trsm(queue, {}, {}, {}, {}, 1, a, a);
}

}  // namespace basalt::test
