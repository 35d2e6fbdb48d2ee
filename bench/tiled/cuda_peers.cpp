#include "cusolver.hpp"
#include "dense_peers.hpp"

namespace basalt::bench {
namespace {

template <Scalar T>
Peer peer_for(const DenseCase& dense, const DenseArrays<void>& arrays) {
  using Value = Native<T>;
  const auto m = static_cast<int>(dense.a.rows);
  const auto n = static_cast<int>(dense.a.columns);
  const auto columns = static_cast<int>(dense.b.columns);
  auto* const a = static_cast<Value*>(arrays.a);
  auto* const c = static_cast<Value*>(arrays.b);
  auto* const tau = static_cast<Value*>(arrays.tau);
  constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
  constexpr auto adjoint = std::floating_point<T> ? CUBLAS_OP_T : CUBLAS_OP_C;
  auto* const solver = solver_handle();
  int size = 0;
  if (dense.is(Routine::Potrf))
    check_solver(BASALT_CUSOLVER(potrf_bufferSize)(solver, lower, n, a, n, &size));
  if (dense.is(Routine::Getrf)) check_solver(BASALT_CUSOLVER(getrf_bufferSize)(solver, m, n, a, m, &size));
  if (dense.is(Routine::Geqrf)) check_solver(BASALT_CUSOLVER(geqrf_bufferSize)(solver, m, n, a, m, &size));
  if (dense.is(Routine::Unmqr)) {
    check_solver(BASALT_CUSOLVER_AS(ormqr_bufferSize, unmqr_bufferSize)(solver, CUBLAS_SIDE_LEFT, adjoint, m,
                                                                        columns, n, a, m, tau, c, m, &size));
  }
  const auto workspace = std::make_shared<Buffer<T>>(Queue::cuda(), size);
  return {"cusolver", [=, info = arrays.info] {
            auto* const work = reinterpret_cast<Value*>(workspace->data());
            if (dense.is(Routine::Potrf))
              check_solver(BASALT_CUSOLVER(potrf)(solver, lower, n, a, n, work, size, info));
            if (dense.is(Routine::Getrf))
              check_solver(BASALT_CUSOLVER(getrf)(solver, m, n, a, m, work, arrays.pivots, info));
            if (dense.is(Routine::Geqrf))
              check_solver(BASALT_CUSOLVER(geqrf)(solver, m, n, a, m, tau, work, size, info));
            if (dense.is(Routine::Unmqr)) {
              check_solver(BASALT_CUSOLVER_AS(ormqr, unmqr)(solver, CUBLAS_SIDE_LEFT, adjoint, m, columns, n,
                                                            a, m, tau, c, m, work, size, info));
            }
          }};
}

}  // namespace

Peer cusolver_peer(const DenseCase& dense, const DenseArrays<void>& arrays) {
  if (dense.is_lq()) return {};
  return with_scalar(dense.precision, [&]<class T>() { return peer_for<T>(dense, arrays); });
}

}  // namespace basalt::bench
