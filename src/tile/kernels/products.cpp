#include "tile/kernels/products.hpp"

#include <basalt/blas.hpp>

#include "tile/kernels/entries.hpp"

namespace basalt::tile {
namespace {

template <class T>
T narrowed(Number value) {
  if constexpr (std::floating_point<T>) {
    return static_cast<T>(value.real());
  } else {
    return T(value);
  }
}

Op op_of(const Block& block) {
  if (!block.window().is_transposed) return Op::NoTrans;
  return block.window().is_conjugated ? Op::ConjTrans : Op::Trans;
}

/// The BLAS has no letter for this.
bool is_only_conjugated(const Block& block) {
  return block.window().is_conjugated && !block.window().is_transposed;
}

Block as_factor(Worker& worker, const Block& block) {
  return block.structure() != Structure::General || is_only_conjugated(block) ? expanded(worker, block)
                                                                              : block;
}

}  // namespace

void multiply(Worker& worker, Number alpha, Block a, Block b, Number beta, Block c) {
  if (c.structure() != Structure::General) {
    const Block product = scratch_block(worker, c, c.rows(), c.columns());
    multiply(worker, alpha, a, b, 0, product);
    combine(worker, 1, product, beta, c);
    return;
  }
  if (c.window().is_transposed)
    std::tie(a, b, c) = std::tuple(b.transposed(), a.transposed(), c.transposed());
  if (c.window().is_conjugated) {
    std::tie(alpha, a, b, beta) =
        std::tuple(std::conj(alpha), a.conjugated(), b.conjugated(), std::conj(beta));
  }
  a = as_factor(worker, a);
  b = as_factor(worker, b);
  with_scalar(precision_for(c.element()), [&]<class T>() {
    basalt::gemm(worker.queue(), op_of(a), op_of(b), narrowed<T>(alpha), stored<T>(a), stored<T>(b),
                 narrowed<T>(beta), stored<T>(c));
  });
}

void add_gram(Worker& worker, Number alpha, Block a, Number beta, Block c) {
  const bool is_hermitian = c.structure() == Structure::Hermitian;
  if (c.window().is_transposed) c = is_hermitian ? c.adjoint() : c.transposed();
  if (c.window().is_conjugated)
    std::tie(alpha, a, beta) = std::tuple(std::conj(alpha), a.conjugated(), std::conj(beta));
  const bool wants_conjugate = is_hermitian && has_imaginary_parts(c.element()) && a.window().is_transposed;
  if (a.structure() != Structure::General || a.window().is_conjugated != wants_conjugate)
    a = expanded(worker, a);
  with_scalar(precision_for(c.element()), [&]<class T>() {
    if (is_hermitian) {
      basalt::herk(worker.queue(), c.uplo(), op_of(a), alpha.real(), stored<T>(a), beta.real(), stored<T>(c));
    } else {
      basalt::syrk(worker.queue(), c.uplo(), op_of(a), narrowed<T>(alpha), stored<T>(a), narrowed<T>(beta),
                   stored<T>(c));
    }
  });
}

void apply_triangle(Worker& worker, Triangular action, Number alpha, Block a, Block b) {
  const Side side = b.window().is_transposed ? Side::Right : Side::Left;
  if (side == Side::Right) a = a.transposed();
  if (b.window().is_conjugated) std::tie(alpha, a) = std::tuple(std::conj(alpha), a.conjugated());
  if (is_only_conjugated(a)) a = expanded(worker, a).as(a.structure(), a.uplo());
  const Uplo uplo = (a.window().is_transposed ? a.transposed() : a).uplo();
  const Diag diag = a.structure() == Structure::UnitTriangular ? Diag::Unit : Diag::NonUnit;
  with_scalar(precision_for(b.element()), [&]<class T>() {
    const auto routine = action == Triangular::Solve ? basalt::trsm<T> : basalt::trmm<T>;
    routine(worker.queue(), side, uplo, op_of(a), diag, narrowed<T>(alpha), stored<T>(a), stored<T>(b));
  });
}

}  // namespace basalt::tile
