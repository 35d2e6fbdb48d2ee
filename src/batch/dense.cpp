// Each routine checks in the order of LAPACK's arguments, so that the first bad one is named.
#include <basalt/dense.hpp>

#include <algorithm>

#include "batch/dense_request.hpp"
#include "batch/instantiate.hpp"

namespace basalt {
namespace {

constexpr ArrayNames inverse_names{
    .array = "ainv", .ld = "ldainv", .stride = "stride_ainv", .count = "inverses.count"};

template <class T>
Matrices right_hand_sides(const DenseRequest& request, const Matrices& a, const MatrixBatch<T>& b) {
  request.check().equal("b.rows", b.rows, std::max(a.rows, a.columns),
                        a.rows == a.columns ? "n" : "max(m, n)");
  return request.matrix_beside(a, b_names, b);
}

/// A and P are constant in getrs.
template <class A, class P, class T>
void solve_lu(const Queue& queue, Routine routine, Op op, const MatrixBatch<A>& a,
              const VectorBatch<P>& pivots, const MatrixBatch<T>& b, std::span<Info> info) {
  DenseRequest request(queue, routine, a.members);
  request.check().op("trans", op);
  request.call().problem.op = op;
  request.order(a);
  request.check().size("nrhs", b.columns);
  const Matrices matrix = request.matrix(a_names, a);
  request.pivots(pivots, a.rows);
  const Matrices solution = right_hand_sides(request, matrix, b);
  if (routine == Routine::Gesv || info.data() != nullptr) request.info(info);
  request.run(routine, matrix, solution);
}

/// A is constant in potrs. U^H U is L L^H for the L that is U's adjoint.
template <class A, class T>
void run_cholesky(const Queue& queue, Routine routine, Uplo uplo, const MatrixBatch<A>& a,
                  const MatrixBatch<T>& b, std::span<Info> info) {
  DenseRequest request(queue, routine, a.members);
  request.check().letter("uplo", uplo, "LU");
  request.order(a);
  request.check().size("nrhs", b.columns);
  const Matrices matrix = request.matrix(a_names, a);
  const Matrices solution = has_b(routine) ? right_hand_sides(request, matrix, b) : Matrices();
  if (routine != Routine::Potrs || info.data() != nullptr) request.info(info);
  request.run(routine, uplo == Uplo::Lower ? matrix : matrix.adjoint(), solution);
}

/// The LQ of A is the QR of its adjoint, whose stored entries are those of the transpose.
Matrices as_qr(DenseRequest& request, const Matrices& a, bool is_lq) {
  request.call().conjugates_tau = is_lq;
  return is_lq ? a.adjoint() : a;
}

template <class T>
void factor_qr(const Queue& queue, Routine routine, const MatrixBatch<T>& a, const VectorBatch<T>& tau) {
  DenseRequest request(queue, routine, a.members);
  request.sizes(a);
  const Matrices matrix = request.matrix(a_names, a);
  request.tau(tau, std::min(a.rows, a.columns));
  request.run(Routine::Geqrf, as_qr(request, matrix, routine == Routine::Gelqf).stored());
}

template <class T>
void apply_q(const Queue& queue, Routine routine, Side side, Op op, MatrixBatch<const T> a,
             const VectorBatch<const T>& tau, const MatrixBatch<T>& c) {
  DenseRequest request(queue, routine, c.members);
  const Check& check = request.check();
  const bool is_lq = routine == Routine::Unmlq;
  const bool on_right = side == Side::Right;
  check.letter("side", side, "LR");
  const bool is_adjoint = request.is_adjoint(op);
  request.sizes(c);
  const Index order = on_right ? c.columns : c.rows;
  check.size("k", tau.size, order);
  check.equal(is_lq ? "a.columns" : "a.rows", is_lq ? a.columns : a.rows, order, on_right ? "n" : "m");
  Index& reflectors = is_lq ? a.rows : a.columns;
  check.at_least(is_lq ? "a.rows" : "a.columns", reflectors, tau.size, "k");
  reflectors = tau.size;
  const Matrices v = as_qr(request, request.matrix(a_names, a), is_lq);
  request.tau(tau, tau.size);
  const Matrices target = request.matrix_beside(v, c_names, c);
  // LQ's Q is the adjoint of that QR's, and C Q is the transpose of conjugate(Q^H) C^T.
  request.call().problem.op = (is_adjoint != is_lq) != on_right ? Op::ConjTrans : Op::NoTrans;
  request.run(Routine::Unmqr, v.conjugated(on_right), on_right ? target.transposed() : target);
}

template <class T>
void form_q(const Queue& queue, Routine routine, const MatrixBatch<T>& a, const VectorBatch<const T>& tau) {
  DenseRequest request(queue, routine, a.members);
  const bool is_lq = routine == Routine::Unglq;
  request.sizes(a);
  if (is_lq) {
    request.check().at_least("n", a.columns, a.rows, "m");
  } else {
    request.check().size("n", a.columns, a.rows);
  }
  request.check().size("k", tau.size, std::min(a.rows, a.columns));
  const Matrices matrix = request.matrix(a_names, a);
  request.tau(tau, tau.size);
  request.run(Routine::Ungqr, as_qr(request, matrix, is_lq).stored(), {}, tau.size);
}

}  // namespace

template <class T>
void getrf(const Queue& queue, const MatrixBatch<T>& a, const VectorBatch<Pivot>& pivots,
           std::span<Info> info) {
  DenseRequest request(queue, Routine::Getrf, a.members);
  request.sizes(a);
  const Matrices matrix = request.matrix(a_names, a);
  request.pivots(pivots, std::min(a.rows, a.columns));
  request.info(info);
  request.run(Routine::Getrf, matrix);
}

template <class T>
void getrs(const Queue& queue, Op op, const Input<MatrixBatch, T>& factors,
           const VectorBatch<const Pivot>& pivots, const MatrixBatch<T>& b, std::span<Info> info) {
  solve_lu(queue, Routine::Getrs, op, factors, pivots, b, info);
}

template <class T>
void gesv(const Queue& queue, const MatrixBatch<T>& a, const VectorBatch<Pivot>& pivots,
          const MatrixBatch<T>& b, std::span<Info> info) {
  solve_lu(queue, Routine::Gesv, Op::NoTrans, a, pivots, b, info);
}

template <class T>
void getri(const Queue& queue, const MatrixBatch<T>& factors, const VectorBatch<const Pivot>& pivots,
           std::span<Info> info) {
  DenseRequest request(queue, Routine::Getri, factors.members);
  request.order(factors);
  const Matrices matrix = request.matrix(a_names, factors);
  request.pivots(pivots, factors.rows);
  request.info(info);
  request.run(Routine::Getri, matrix);
}

template <class T>
void inverse(const Queue& queue, const Input<MatrixBatch, T>& a, const MatrixBatch<T>& inverses,
             std::span<Info> info, const std::type_identity_t<Determinants<T>>& determinants) {
  DenseRequest request(queue, Routine::Inverse, a.members);
  const Check& check = request.check();
  request.order(a);
  const Matrices matrix = request.matrix(a_names, a);
  check.equal("inverses.rows", inverses.rows, a.rows, "n");
  check.equal("inverses.columns", inverses.columns, a.rows, "n");
  const Matrices result = request.matrix(inverse_names, inverses);
  if (request.begin_alike(matrix, result)) {
    check.equal(inverse_names.ld, inverses.ld, a.ld, "lda, in place,");
    if (a.members.count > 1)
      check.equal(inverse_names.stride, inverses.members.stride, a.members.stride, "stride_a, in place,");
  }
  request.call().log_abs = request.optional("logabsdet", "log_abs.size", determinants.log_abs);
  request.call().sign = request.optional("sign", "sign.size", determinants.sign);
  request.info(info);
  request.run(Routine::Inverse, matrix, result);
}

template <class T>
void potrf(const Queue& queue, Uplo uplo, const MatrixBatch<T>& a, std::span<Info> info) {
  run_cholesky(queue, Routine::Potrf, uplo, a, MatrixBatch<T>(), info);
}

template <class T>
void potrs(const Queue& queue, Uplo uplo, const Input<MatrixBatch, T>& factor, const MatrixBatch<T>& b,
           std::span<Info> info) {
  run_cholesky(queue, Routine::Potrs, uplo, factor, b, info);
}

template <class T>
void posv(const Queue& queue, Uplo uplo, const MatrixBatch<T>& a, const MatrixBatch<T>& b,
          std::span<Info> info) {
  run_cholesky(queue, Routine::Posv, uplo, a, b, info);
}

template <class T>
void geqrf(const Queue& queue, const MatrixBatch<T>& a, const VectorBatch<T>& tau) {
  factor_qr(queue, Routine::Geqrf, a, tau);
}

template <class T>
void gelqf(const Queue& queue, const MatrixBatch<T>& a, const VectorBatch<T>& tau) {
  factor_qr(queue, Routine::Gelqf, a, tau);
}

template <class T>
void unmqr(const Queue& queue, Side side, Op op, const Input<MatrixBatch, T>& reflectors,
           const Input<VectorBatch, T>& tau, const MatrixBatch<T>& c) {
  apply_q(queue, Routine::Unmqr, side, op, reflectors, tau, c);
}

template <class T>
void unmlq(const Queue& queue, Side side, Op op, const Input<MatrixBatch, T>& reflectors,
           const Input<VectorBatch, T>& tau, const MatrixBatch<T>& c) {
  apply_q(queue, Routine::Unmlq, side, op, reflectors, tau, c);
}

template <class T>
void ungqr(const Queue& queue, const MatrixBatch<T>& a, const Input<VectorBatch, T>& tau) {
  form_q(queue, Routine::Ungqr, a, tau);
}

template <class T>
void unglq(const Queue& queue, const MatrixBatch<T>& a, const Input<VectorBatch, T>& tau) {
  form_q(queue, Routine::Unglq, a, tau);
}

template <class T>
void gels(const Queue& queue, Op op, const MatrixBatch<T>& a, const MatrixBatch<T>& b, std::span<Info> info) {
  DenseRequest request(queue, Routine::Gels, a.members);
  const bool is_wide = a.rows < a.columns;
  request.call().problem.op = request.is_adjoint(op) != is_wide ? Op::ConjTrans : Op::NoTrans;
  request.sizes(a);
  request.check().size("nrhs", b.columns);
  const Matrices matrix = request.matrix(a_names, a);
  const Matrices solution = right_hand_sides(request, matrix, b);
  request.info(info);
  request.run(Routine::Gels, as_qr(request, matrix, is_wide), solution);
}

BASALT_INSTANTIATE_ROUTINE(getrf)
BASALT_INSTANTIATE_ROUTINE(getrs)
BASALT_INSTANTIATE_ROUTINE(gesv)
BASALT_INSTANTIATE_ROUTINE(getri)
BASALT_INSTANTIATE_ROUTINE(inverse)
BASALT_INSTANTIATE_ROUTINE(potrf)
BASALT_INSTANTIATE_ROUTINE(potrs)
BASALT_INSTANTIATE_ROUTINE(posv)
BASALT_INSTANTIATE_ROUTINE(geqrf)
BASALT_INSTANTIATE_ROUTINE(gelqf)
BASALT_INSTANTIATE_ROUTINE(unmqr)
BASALT_INSTANTIATE_ROUTINE(unmlq)
BASALT_INSTANTIATE_ROUTINE(ungqr)
BASALT_INSTANTIATE_ROUTINE(unglq)
BASALT_INSTANTIATE_ROUTINE(gels)

}  // namespace basalt
