// A module of its own, so that only basalt.tile loads StarPU.
#include <basalt/buffer.hpp>
#include <basalt/tile/lapack.hpp>

#include <nanobind/nanobind.h>

#include <vector>

#include "engine.hpp"

namespace basalt::python {
namespace {

namespace lapack = tile::lapack;

/// Calls `function.operator()<T>(k)` for each member k, and puts what it returns into `info`, if given.
template <class Function>
void for_each_member(const Queue& queue, const Operand& a, const Operand* info, const Function& function) {
  // The tasks do not know the queue's stream.
  queue.sync();
  std::vector<Info> outcomes(a.count);
  with_scalar_of(a, [&]<class T> {
    for (Index k = 0; k < a.count; ++k) outcomes[k] = function.template operator()<T>(k);
  });
  if (info != nullptr) copy(queue, outcomes.data(), info->member<Info>(0), a.count);
  queue.sync();
}

/// basalt.tile offers no band routines.
class TileEngine final : public Engine {
 public:
  [[nodiscard]] bool has_own_workers() const override { return true; }

  void factor(const Queue& queue, const Factors& factors, const Operand& info) const override {
    const Operand& a = factors.a;
    for_each_member(queue, a, &info, [&]<class T>(Index k) {
      if (factors.method.is_cholesky()) return lapack::potrf(Uplo::Lower, a.rows, a.member<T>(k), a.ld());
      return lapack::getrf(a.rows, a.columns, a.member<T>(k), a.ld(), factors.pivots.member<Pivot>(k));
    });
  }

  void substitute(const Queue& queue, Op op, const Factors& factors, const Operand& b,
                  const Operand& info) const override {
    const Operand& a = factors.a;
    for_each_member(queue, b, &info, [&]<class T>(Index k) {
      if (factors.method.is_cholesky())
        return lapack::potrs(Uplo::Lower, b.rows, b.columns, a.member<T>(k), a.ld(), b.member<T>(k), b.ld());
      return lapack::getrs(op, b.rows, b.columns, a.member<T>(k), a.ld(), factors.pivots.member<Pivot>(k),
                           b.member<T>(k), b.ld());
    });
  }

  void solve(const Queue& queue, const Factors& factors, const Operand& b,
             const Operand& info) const override {
    const Operand& a = factors.a;
    for_each_member(queue, b, &info, [&]<class T>(Index k) {
      if (factors.method.is_cholesky())
        return lapack::posv(Uplo::Lower, b.rows, b.columns, a.member<T>(k), a.ld(), b.member<T>(k), b.ld());
      return lapack::gesv(b.rows, b.columns, a.member<T>(k), a.ld(), factors.pivots.member<Pivot>(k),
                          b.member<T>(k), b.ld());
    });
  }

  void reflect(const Queue& queue, const Operand& a, const Operand& tau) const override {
    for_each_member(queue, a, nullptr, [&]<class T>(Index k) {
      lapack::geqrf(a.rows, a.columns, a.member<T>(k), a.ld(), tau.member<T>(k));
      return Info{0};
    });
  }

  void form_q(const Queue& queue, const Operand& a, const Operand& tau) const override {
    for_each_member(queue, a, nullptr, [&]<class T>(Index k) {
      lapack::ungqr(a.rows, a.columns, tau.rows, a.member<T>(k), a.ld(), tau.member<T>(k));
      return Info{0};
    });
  }

  void least_squares(const Queue& queue, const Operand& a, const Operand& b,
                     const Operand& info) const override {
    for_each_member(queue, a, &info, [&]<class T>(Index k) {
      return lapack::gels(Op::NoTrans, a.rows, a.columns, b.columns, a.member<T>(k), a.ld(), b.member<T>(k),
                          b.ld());
    });
  }
};

}  // namespace
}  // namespace basalt::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it.
NB_MODULE(_tile, module) {
  static const basalt::python::TileEngine engine;
  module.attr("engine") = nanobind::capsule(static_cast<const basalt::python::Engine*>(&engine));
}
