#include <complex>
#include <memory>

#include "blas_peers.hpp"
#include "cublas.hpp"

namespace basalt::bench {
namespace {

template <Scalar T>
class CublasCall {
  using Value = Native<T>;

 public:
  CublasCall(const BlasCase& blas, const void* a, const void* b, void* c)
      : blas_(blas),
        a_(static_cast<const Value*>(a)),
        b_(static_cast<const Value*>(b)),
        c_(static_cast<Value*>(c)) {
    if (blas.routine != Routine::Trsm) return;
    a_members_ = addresses_of(a_, blas.a.size(), blas.count);
    c_members_ = addresses_of(c_, blas.c.size(), blas.count);
  }

  void operator()() const { check(enqueue()); }

 private:
  [[nodiscard]] cublasStatus_t enqueue() const {
    const auto scalar = [](float real) {
      return for_precision<T>(real, double{real}, cuComplex{real, 0}, cuDoubleComplex{real, 0});
    };
    const Value alpha = scalar(BlasCase::alpha);
    const Value beta = scalar(BlasCase::beta);
    const Value one = scalar(1);
    const Value zero = scalar(0);
    const RealPart<T> real_alpha = BlasCase::alpha;
    const RealPart<T> real_beta = BlasCase::beta;
    const auto op = to_cublas(blas_.op);
    const auto side = blas_.side == Side::Left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
    const auto uplo = to_cublas(blas_.uplo);
    const auto diag = blas_.diag == Diag::Unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    const auto m = static_cast<int>(blas_.c.rows);
    const auto n = static_cast<int>(blas_.c.columns);
    const auto k = static_cast<int>(blas_.depth());
    const auto lda = static_cast<int>(blas_.a.rows);
    const auto ldb = static_cast<int>(blas_.b.rows);
    const auto count = static_cast<int>(blas_.count);
    const auto product = [&](cublasOperation_t op_b, int b_rows, const Value* c_factor) {
      return BASALT_CUBLAS(gemmStridedBatched)(handle(), op, op_b, m, n, k, &alpha, a_, lda, blas_.a.size(),
                                               b_, b_rows, blas_.b.size(), c_factor, c_, m, blas_.c.size(),
                                               count);
    };
    switch (blas_.routine) {
      case Routine::Gemm:
        return product(to_cublas(blas_.op_b), ldb, &beta);
      case Routine::Geru:
        return product(CUBLAS_OP_N, 1, &one);
      case Routine::Gerc:
        return product(CUBLAS_OP_C, ldb, &one);
      case Routine::Gemv:
        return BASALT_CUBLAS(gemvStridedBatched)(handle(), op, lda, static_cast<int>(blas_.a.columns), &alpha,
                                                 a_, lda, blas_.a.size(), b_, 1, blas_.b.size(), &beta, c_, 1,
                                                 blas_.c.size(), count);
      case Routine::Symm:
        return BASALT_CUBLAS(symm)(handle(), side, uplo, m, n, &alpha, a_, lda, b_, ldb, &beta, c_, m);
      case Routine::Hemm:
        return BASALT_CUBLAS_AS(symm, hemm)(handle(), side, uplo, m, n, &alpha, a_, lda, b_, ldb, &beta, c_,
                                            m);
      case Routine::Syrk:
        return BASALT_CUBLAS(syrk)(handle(), uplo, op, n, k, &alpha, a_, lda, &beta, c_, m);
      case Routine::Herk:
        return BASALT_CUBLAS_AS(syrk, herk)(handle(), uplo, op, n, k, &real_alpha, a_, lda, &real_beta, c_,
                                            m);
      case Routine::Trmm:
        return BASALT_CUBLAS(trmm)(handle(), side, uplo, op, diag, m, n, &alpha, a_, lda, c_, m, c_, m);
      case Routine::Trsm:
        if (count == 1)
          return BASALT_CUBLAS(trsm)(handle(), side, uplo, op, diag, m, n, &alpha, a_, lda, c_, m);
        return BASALT_CUBLAS(trsmBatched)(handle(), side, uplo, op, diag, m, n, &alpha, a_members_->data(),
                                          lda, c_members_->data(), m, count);
      case Routine::Copy:
        return BASALT_CUBLAS(copy_v2_64)(handle(), blas_.c.size() * count, a_, 1, c_, 1);
      default:
        return BASALT_CUBLAS(geam)(handle(), op, CUBLAS_OP_N, m, n, &one, a_, lda, &zero, c_, m, c_, m);
    }
  }

  BlasCase blas_;
  const Value* a_;
  const Value* b_;
  Value* c_;
  std::shared_ptr<Buffer<const Value*>> a_members_;
  std::shared_ptr<Buffer<Value*>> c_members_;
};

bool takes_one_call(const BlasCase& blas) {
  switch (blas.routine) {
    case Routine::Gemm:
    case Routine::Gemv:
    case Routine::Geru:
    case Routine::Gerc:
    case Routine::Trsm:
    case Routine::Copy:
      return true;
    case Routine::TransposeInPlace:
      return false;
    default:
      return blas.count == 1;
  }
}

}  // namespace

std::function<void()> cublas_call(const BlasCase& blas, const void* a, const void* b, void* c) {
  if (!takes_one_call(blas)) return {};
  return with_scalar(blas.precision,
                     [&]<class T>() -> std::function<void()> { return CublasCall<T>(blas, a, b, c); });
}

}  // namespace basalt::bench
