#include <basalt/blas.hpp>

#include "batch/blas_request.hpp"
#include "batch/instantiate.hpp"

namespace basalt {
namespace {

// Each routine checks in the order of BLAS's arguments, so that the first bad one is named.

constexpr ArrayNames x_names{"x", "incx", "stride_x", "x.count", "offset_x"};
constexpr ArrayNames y_names{"y", "incy", "stride_y", "y.count", "offset_y"};

template <class T>
Index rows_of(Op op, const MatrixBatch<T>& a) {
  return op == Op::NoTrans ? a.rows : a.columns;
}

template <class T>
Index columns_of(Op op, const MatrixBatch<T>& a) {
  return op == Op::NoTrans ? a.columns : a.rows;
}

template <class T>
void rank_one_update(const Queue& queue, Routine routine, const Coefficient<T>& alpha,
                     const VectorBatch<const T>& x, const VectorBatch<const T>& y, const MatrixBatch<T>& a) {
  BlasRequest request(queue, routine, a.members);
  request.sizes({"m", a.rows}, {"n", a.columns}, {{}, 1});
  request.check().equal("x.size", x.size, a.rows, "m");
  request.check().equal("y.size", y.size, a.columns, "n");
  request.alpha(alpha);
  request.a(request.input(x_names, x));
  request.b(request.input(y_names, y), routine == Routine::Gerc ? Op::ConjTrans : Op::Trans);
  request.beta(Coefficient<T>(1));
  request.run(request.output(a_names, a));
}

/// The sizes of a routine whose square A stands on either side of B.
template <class T>
void sided_sizes(BlasRequest& request, Side side, const MatrixBatch<const T>& a,
                 const MatrixBatch<T>& output) {
  const Index order = side == Side::Left ? output.rows : output.columns;
  request.sizes({"m", output.rows}, {"n", output.columns}, {{}, order});
  request.check().equal("a.rows", a.rows, order, side == Side::Left ? "m" : "n");
  request.check().equal("a.columns", a.columns, a.rows, "a.rows");
}

template <class T>
void mirrored_product(const Queue& queue, Routine routine, Side side, Uplo uplo, const Coefficient<T>& alpha,
                      const MatrixBatch<const T>& a, const MatrixBatch<const T>& b,
                      const Coefficient<T>& beta, const MatrixBatch<T>& c) {
  BlasRequest request(queue, routine, c.members);
  request.side(side);
  request.uplo(uplo);
  sided_sizes(request, side, a, c);
  request.check().equal("b.rows", b.rows, c.rows, "m");
  request.check().equal("b.columns", b.columns, c.columns, "n");
  request.alpha(alpha);
  request.a(request.input(a_names, a));
  request.b(request.input(b_names, b));
  request.beta(beta);
  request.run(request.output(c_names, c));
}

/// `transposing` is the op that makes the second factor from the first.
template <class T, class S>
void rank_k_update(const Queue& queue, Routine routine, Op transposing, Uplo uplo, Op op,
                   const Coefficient<S>& alpha, const MatrixBatch<const T>& a, const Coefficient<S>& beta,
                   const MatrixBatch<T>& c) {
  BlasRequest request(queue, routine, c.members);
  request.uplo(uplo);
  request.check().letter("trans", op,
                         std::floating_point<T>     ? "NTC"
                         : transposing == Op::Trans ? "NT"
                                                    : "NC");
  request.sizes({"n", c.rows}, {{}, c.rows}, {"k", columns_of(op, a)});
  request.check().equal("c.columns", c.columns, c.rows, "c.rows");
  request.check().equal(op == Op::NoTrans ? "a.rows" : "a.columns", rows_of(op, a), c.rows, "n");
  request.alpha(alpha);
  const Operand stored = request.input(a_names, a);
  request.a(stored, op);
  request.b(stored, op == Op::NoTrans ? transposing : Op::NoTrans);
  request.beta(beta);
  request.run(request.output(c_names, c));
}

template <class T>
void triangular(const Queue& queue, Routine routine, Side side, Uplo uplo, Op op, Diag diag,
                const Coefficient<T>& alpha, const MatrixBatch<const T>& a, const MatrixBatch<T>& b) {
  BlasRequest request(queue, routine, b.members);
  request.side(side);
  request.uplo(uplo);
  request.check().op("transa", op);
  request.diag(diag);
  sided_sizes(request, side, a, b);
  request.alpha(alpha);
  request.a(request.input(a_names, a), op);
  const Operand in_place = request.output(b_names, b);
  request.b(in_place);
  request.run(in_place);
}

}  // namespace

template <class T>
void gemm(const Queue& queue, Op op_a, Op op_b, const CoefficientOf<T>& alpha, const Input<MatrixBatch, T>& a,
          const Input<MatrixBatch, T>& b, const CoefficientOf<T>& beta, const MatrixBatch<T>& c) {
  BlasRequest request(queue, Routine::Gemm, c.members);
  const Check& check = request.check();
  check.op("transa", op_a);
  check.op("transb", op_b);
  request.sizes({"m", c.rows}, {"n", c.columns}, {"k", columns_of(op_a, a)});
  check.equal(op_a == Op::NoTrans ? "a.rows" : "a.columns", rows_of(op_a, a), c.rows, "m");
  check.equal(op_b == Op::NoTrans ? "b.rows" : "b.columns", rows_of(op_b, b), columns_of(op_a, a), "k");
  check.equal(op_b == Op::NoTrans ? "b.columns" : "b.rows", columns_of(op_b, b), c.columns, "n");
  request.alpha(alpha);
  request.a(request.input(a_names, a), op_a);
  request.b(request.input(b_names, b), op_b);
  request.beta(beta);
  request.run(request.output(c_names, c));
}

template <class T>
void gemv(const Queue& queue, Op op, const CoefficientOf<T>& alpha, const Input<MatrixBatch, T>& a,
          const Input<VectorBatch, T>& x, const CoefficientOf<T>& beta, const VectorBatch<T>& y) {
  BlasRequest request(queue, Routine::Gemv, y.members);
  const Check& check = request.check();
  check.op("trans", op);
  check.size("m", a.rows);
  check.size("n", a.columns);
  check.equal("x.size", x.size, columns_of(op, a), op == Op::NoTrans ? "n" : "m");
  check.equal("y.size", y.size, rows_of(op, a), op == Op::NoTrans ? "m" : "n");
  request.sizes({{}, x.size == 0 ? 0 : y.size}, {{}, 1}, {{}, x.size});
  request.alpha(alpha);
  request.a(request.input(a_names, a), op);
  request.b(request.input(x_names, x));
  request.beta(beta);
  request.run(request.output(y_names, y));
}

template <class T>
void geru(const Queue& queue, const CoefficientOf<T>& alpha, const Input<VectorBatch, T>& x,
          const Input<VectorBatch, T>& y, const MatrixBatch<T>& a) {
  rank_one_update(queue, Routine::Geru, alpha, x, y, a);
}

template <class T>
void gerc(const Queue& queue, const CoefficientOf<T>& alpha, const Input<VectorBatch, T>& x,
          const Input<VectorBatch, T>& y, const MatrixBatch<T>& a) {
  rank_one_update(queue, Routine::Gerc, alpha, x, y, a);
}

template <class T>
void copy(const Queue& queue, const Input<VectorBatch, T>& x, const VectorBatch<T>& y) {
  BlasRequest request(queue, Routine::Copy, y.members);
  request.sizes({"n", y.size}, {{}, 1}, {});
  request.check().equal("x.size", x.size, y.size, "y.size");
  request.a(request.input(x_names, x));
  request.run(request.output(y_names, y));
}

template <class T>
void transpose(const Queue& queue, Op op, const Input<MatrixBatch, T>& a, const MatrixBatch<T>& b) {
  BlasRequest request(queue, Routine::Transpose, b.members);
  request.check().letter("trans", op, "TC");
  request.check().size("m", a.rows);
  request.sizes({"n", a.columns}, {{}, a.rows}, {});
  request.check().equal("b.rows", b.rows, a.columns, "a.columns");
  request.check().equal("b.columns", b.columns, a.rows, "a.rows");
  request.a(request.input(a_names, a), op);
  request.run(request.output(b_names, b));
}

template <class T>
void transpose(const Queue& queue, Op op, const MatrixBatch<T>& a) {
  BlasRequest request(queue, Routine::TransposeInPlace, a.members);
  request.check().letter("trans", op, "TC");
  request.sizes({"n", a.rows}, {{}, a.rows}, {});
  request.check().equal("a.columns", a.columns, a.rows, "a.rows");
  const Operand in_place = request.output(a_names, a);
  request.a(in_place, op);
  request.run(in_place);
}

template <class T>
void symm(const Queue& queue, Side side, Uplo uplo, const CoefficientOf<T>& alpha,
          const Input<MatrixBatch, T>& a, const Input<MatrixBatch, T>& b, const CoefficientOf<T>& beta,
          const MatrixBatch<T>& c) {
  mirrored_product(queue, Routine::Symm, side, uplo, alpha, a, b, beta, c);
}

template <class T>
void hemm(const Queue& queue, Side side, Uplo uplo, const CoefficientOf<T>& alpha,
          const Input<MatrixBatch, T>& a, const Input<MatrixBatch, T>& b, const CoefficientOf<T>& beta,
          const MatrixBatch<T>& c) {
  mirrored_product(queue, Routine::Hemm, side, uplo, alpha, a, b, beta, c);
}

template <class T>
void syrk(const Queue& queue, Uplo uplo, Op op, const CoefficientOf<T>& alpha, const Input<MatrixBatch, T>& a,
          const CoefficientOf<T>& beta, const MatrixBatch<T>& c) {
  rank_k_update(queue, Routine::Syrk, Op::Trans, uplo, op, alpha, a, beta, c);
}

template <class T>
void herk(const Queue& queue, Uplo uplo, Op op, const CoefficientOf<RealPart<T>>& alpha,
          const Input<MatrixBatch, T>& a, const CoefficientOf<RealPart<T>>& beta, const MatrixBatch<T>& c) {
  rank_k_update(queue, Routine::Herk, Op::ConjTrans, uplo, op, alpha, a, beta, c);
}

template <class T>
void trmm(const Queue& queue, Side side, Uplo uplo, Op op, Diag diag, const CoefficientOf<T>& alpha,
          const Input<MatrixBatch, T>& a, const MatrixBatch<T>& b) {
  triangular(queue, Routine::Trmm, side, uplo, op, diag, alpha, a, b);
}

template <class T>
void trsm(const Queue& queue, Side side, Uplo uplo, Op op, Diag diag, const CoefficientOf<T>& alpha,
          const Input<MatrixBatch, T>& a, const MatrixBatch<T>& b) {
  triangular(queue, Routine::Trsm, side, uplo, op, diag, alpha, a, b);
}

// clang-format off
#define BASALT_INSTANTIATE_FOR(T, Alpha, RealAlpha, MatrixIn, VectorIn, Matrix, Vector)          \
  template void gemm(const Queue&, Op, Op, Alpha, MatrixIn, MatrixIn, Alpha, Matrix);            \
  template void gemv(const Queue&, Op, Alpha, MatrixIn, VectorIn, Alpha, Vector);                \
  template void geru(const Queue&, Alpha, VectorIn, VectorIn, Matrix);                           \
  template void gerc(const Queue&, Alpha, VectorIn, VectorIn, Matrix);                           \
  template void copy(const Queue&, VectorIn, Vector);                                            \
  template void transpose(const Queue&, Op, MatrixIn, Matrix);                                   \
  template void transpose(const Queue&, Op, Matrix);                                             \
  template void symm(const Queue&, Side, Uplo, Alpha, MatrixIn, MatrixIn, Alpha, Matrix);        \
  template void hemm(const Queue&, Side, Uplo, Alpha, MatrixIn, MatrixIn, Alpha, Matrix);        \
  template void syrk(const Queue&, Uplo, Op, Alpha, MatrixIn, Alpha, Matrix);                    \
  template void herk(const Queue&, Uplo, Op, RealAlpha, MatrixIn, RealAlpha, Matrix);            \
  template void trmm(const Queue&, Side, Uplo, Op, Diag, Alpha, MatrixIn, Matrix);               \
  template void trsm(const Queue&, Side, Uplo, Op, Diag, Alpha, MatrixIn, Matrix);
#define BASALT_INSTANTIATE(T)                                                                    \
  BASALT_INSTANTIATE_FOR(T, const Coefficient<T>&, const Coefficient<RealPart<T>>&,              \
                         const MatrixBatch<const T>&, const VectorBatch<const T>&,               \
                         const MatrixBatch<T>&, const VectorBatch<T>&)
// clang-format on
BASALT_FOR_EACH_SCALAR(BASALT_INSTANTIATE)

}  // namespace basalt
