#include <basalt/band.hpp>
#include <basalt/dense.hpp>

#include "engine.hpp"

namespace basalt::python {
namespace {

template <class T>
BandBatch<T> bands(const Factors& factors) {
  const MatrixBatch<T> a = factors.a.matrices<T>();
  return {a.members, a.columns, a.columns, factors.method.kl, factors.method.ku, a.ld};
}

template <class T>
HermitianBandBatch<T> hermitian_bands(const Factors& factors) {
  const MatrixBatch<T> a = factors.a.matrices<T>();
  return {a.members, a.columns, a.rows - 1, a.ld};
}

Uplo triangle_of(const Factors& factors) { return factors.method.ku > 0 ? Uplo::Upper : Uplo::Lower; }

class BatchedEngine final : public Engine {
 public:
  [[nodiscard]] bool has_own_workers() const override { return false; }

  void factor(const Queue& queue, const Factors& factors, const Operand& info) const override {
    const auto pivots = factors.pivots.vectors<Pivot>();
    with_scalar_of(factors.a, [&]<class T> {
      switch (factors.method.factoring) {
        case Factoring::Lu:
          return getrf(queue, factors.a.matrices<T>(), pivots, infos(info));
        case Factoring::Cholesky:
          return potrf(queue, Uplo::Lower, factors.a.matrices<T>(), infos(info));
        case Factoring::BandLu:
          return gbtrf(queue, bands<T>(factors), pivots, infos(info));
        case Factoring::BandCholesky:
          return pbtrf(queue, triangle_of(factors), hermitian_bands<T>(factors), infos(info));
      }
    });
  }

  void substitute(const Queue& queue, Op op, const Factors& factors, const Operand& b,
                  const Operand& info) const override {
    const auto pivots = factors.pivots.vectors<Pivot>();
    with_scalar_of(b, [&]<class T> {
      switch (factors.method.factoring) {
        case Factoring::Lu:
          return getrs(queue, op, factors.a.matrices<T>(), pivots, b.matrices<T>(), infos(info));
        case Factoring::Cholesky:
          return potrs(queue, Uplo::Lower, factors.a.matrices<T>(), b.matrices<T>(), infos(info));
        case Factoring::BandLu:
          return gbtrs(queue, op, bands<T>(factors), pivots, b.matrices<T>(), infos(info));
        case Factoring::BandCholesky:
          return pbtrs(queue, triangle_of(factors), hermitian_bands<T>(factors), b.matrices<T>(),
                       infos(info));
      }
    });
  }

  void solve(const Queue& queue, const Factors& factors, const Operand& b,
             const Operand& info) const override {
    const auto pivots = factors.pivots.vectors<Pivot>();
    with_scalar_of(b, [&]<class T> {
      switch (factors.method.factoring) {
        case Factoring::Lu:
          return gesv(queue, factors.a.matrices<T>(), pivots, b.matrices<T>(), infos(info));
        case Factoring::Cholesky:
          return posv(queue, Uplo::Lower, factors.a.matrices<T>(), b.matrices<T>(), infos(info));
        case Factoring::BandLu:
          return gbsv(queue, bands<T>(factors), pivots, b.matrices<T>(), infos(info));
        case Factoring::BandCholesky:
          return pbsv(queue, triangle_of(factors), hermitian_bands<T>(factors), b.matrices<T>(), infos(info));
      }
    });
  }

  void reflect(const Queue& queue, const Operand& a, const Operand& tau) const override {
    with_scalar_of(a, [&]<class T> { geqrf(queue, a.matrices<T>(), tau.vectors<T>()); });
  }

  void form_q(const Queue& queue, const Operand& a, const Operand& tau) const override {
    with_scalar_of(a, [&]<class T> { ungqr(queue, a.matrices<T>(), tau.vectors<T>()); });
  }

  void least_squares(const Queue& queue, const Operand& a, const Operand& b,
                     const Operand& info) const override {
    with_scalar_of(a,
                   [&]<class T> { gels(queue, Op::NoTrans, a.matrices<T>(), b.matrices<T>(), infos(info)); });
  }
};

}  // namespace

const Engine& batched_engine() {
  static const BatchedEngine engine;
  return engine;
}

}  // namespace basalt::python
