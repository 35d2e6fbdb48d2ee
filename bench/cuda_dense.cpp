#include <complex>

#include "cusolver.hpp"
#include "dense_peers.hpp"

namespace basalt::bench {
namespace {

template <Scalar T>
class VendorCall {
  using Value = Native<T>;

 public:
  VendorCall(const DenseCase& dense, const DenseArrays<void>& batch)
      : dense_(dense),
        pivots_(batch.pivots),
        info_(batch.info),
        a_(addresses_of(static_cast<Value*>(batch.a), dense.a.size(), dense.count)),
        b_(addresses_of(static_cast<Value*>(batch.b), dense.b.size(), dense.count)),
        tau_(addresses_of(static_cast<Value*>(batch.tau), dense.steps, dense.count)) {
    if (!dense.is(Routine::Getri)) return;
    inverses_ = std::make_shared<Buffer<T>>(Queue::cuda(), dense.a.size() * dense.count);
    b_ = addresses_of(reinterpret_cast<Value*>(inverses_->data()), dense.a.size(), dense.count);
  }

  void operator()() const {
    const auto m = static_cast<int>(dense_.a.rows);
    const auto n = static_cast<int>(dense_.a.columns);
    const auto nrhs = static_cast<int>(dense_.b.columns);
    const auto count = static_cast<int>(dense_.count);
    Value** const a = a_->data();
    Value** const b = b_->data();
    int bad_argument = 0;
    if (dense_.is(Routine::Getrf, Routine::Gesv, Routine::Inverse))
      check(BASALT_CUBLAS(getrfBatched)(handle(), n, a, n, pivots_, info_, count));
    if (dense_.is(Routine::Getrs, Routine::Gesv))
      check(BASALT_CUBLAS(getrsBatched)(handle(), to_cublas(dense_.op), n, nrhs, a, n, pivots_, b, n,
                                        &bad_argument, count));
    if (dense_.is(Routine::Getri, Routine::Inverse))
      check(BASALT_CUBLAS(getriBatched)(handle(), n, a, n, pivots_, b, n, info_, count));
    if (dense_.is(Routine::Potrf, Routine::Posv))
      check_solver(
          BASALT_CUSOLVER(potrfBatched)(solver_handle(), to_cublas(dense_.uplo), n, a, n, info_, count));
    if (dense_.is(Routine::Potrs, Routine::Posv))
      check_solver(BASALT_CUSOLVER(potrsBatched)(solver_handle(), to_cublas(dense_.uplo), n, 1, a, n, b, n,
                                                 info_, count));
    if (dense_.is(Routine::Geqrf))
      check(BASALT_CUBLAS(geqrfBatched)(handle(), m, n, a, m, tau_->data(), &bad_argument, count));
    if (dense_.is(Routine::Gels))
      check(BASALT_CUBLAS(gelsBatched)(handle(), CUBLAS_OP_N, m, n, nrhs, a, m, b, m, &bad_argument, info_,
                                       count));
  }

 private:
  DenseCase dense_;
  Pivot* pivots_;
  Info* info_;
  std::shared_ptr<Buffer<Value*>> a_;
  std::shared_ptr<Buffer<Value*>> b_;
  std::shared_ptr<Buffer<Value*>> tau_;
  /// cuBLAS's getri cannot work in place.
  std::shared_ptr<Buffer<T>> inverses_;
};

bool has_batched_routine(const DenseCase& dense) {
  if (dense.is_lq() || dense.applies_q() || dense.forms_q()) return false;
  if (dense.is(Routine::Getrf)) return dense.a.rows == dense.a.columns;
  if (dense.is(Routine::Gels)) return dense.op == Op::NoTrans;
  return !dense.is_cholesky() || dense.b.columns == 1;
}

}  // namespace

Peer cuda_dense_peer(const DenseCase& dense, const DenseArrays<void>& batch) {
  if (!has_batched_routine(dense)) return {};
  return with_scalar(dense.precision, [&]<class T>() {
    return Peer{dense.is_cholesky() ? "cusolver" : "cublas", VendorCall<T>(dense, batch),
                !dense.is(Routine::Getri)};
  });
}

}  // namespace basalt::bench
