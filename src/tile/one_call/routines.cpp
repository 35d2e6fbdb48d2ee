#include <basalt/tile.h>

#include "tile/one_call/call.hpp"

namespace basalt::tile::lapack {
namespace {

Matrix<> part_of(const Call& call, Part part, const Matrix<>& a) {
  return call.letter("uplo", part, "ALU") == Part::All ? a : a.triangular(static_cast<Uplo>(part));
}

/// With complex types, the BLAS allows only the transposition that suits the structure.
template <class T>
Op rank_op(const Call& call, Op op, Structure structure) {
  if (std::floating_point<T>) return call.op(op);
  return call.letter("trans", op, structure == Structure::Hermitian ? "NC" : "NT");
}

template <class T>
double mirrored_norm(std::string_view name, Structure structure, Norm kind, Uplo uplo, Index n, const T* a,
                     Index lda) {
  const Call call(name, {{"n", n}});
  return Call::value(
      [&] { return norm(kind, call.array("a", a, n, n, lda).as(structure, call.uplo(uplo))); });
}

template <class T>
void mirrored_product(std::string_view name, Structure structure, Side side, Uplo uplo, Index m, Index n,
                      T alpha, const T* a, Index lda, const T* b, Index ldb, T beta, T* c, Index ldc) {
  const Call call(name, {{"m", m}, {"n", n}});
  const Index order = call.order(side, m, n);
  const auto routine = structure == Structure::Hermitian ? tile::hemm : tile::symm;
  Call::run([&] {
    routine(side, alpha, call.array("a", a, order, order, lda).as(structure, call.uplo(uplo)),
            call.array("b", b, m, n, ldb), beta, call.array("c", c, m, n, ldc));
  });
}

template <class T>
void triangular(std::string_view name, decltype(tile::trsm) routine, Side side, Uplo uplo, Op trans,
                Diag diag, Index m, Index n, T alpha, const T* a, Index lda, T* b, Index ldb) {
  const Call call(name, {{"m", m}, {"n", n}});
  const Index order = call.order(side, m, n);
  const Matrix<> triangle =
      call.array("a", a, order, order, lda).triangular(call.uplo(uplo), call.diag(diag));
  Call::run([&] { routine(side, alpha, triangle.applying(call.op(trans)), call.array("b", b, m, n, ldb)); });
}

template <class T>
void factor_qr(std::string_view name, decltype(tile::geqrf) routine, Index m, Index n, T* a, Index lda,
               T* tau) {
  const Call call(name, {{"m", m}, {"n", n}});
  const Matrix<> scalars = call.column("tau", tau, std::min(m, n));
  Call::run([&] { copy_tau(routine(call.array("a", a, m, n, lda), {}), scalars); });
}

}  // namespace

template <class T>
void lacpy(Part uplo, Index m, Index n, const T* a, Index lda, T* b, Index ldb) {
  const Call call("lacpy", {{"m", m}, {"n", n}});
  Call::run([&] { copy(call.array("a", a, m, n, lda), part_of(call, uplo, call.array("b", b, m, n, ldb))); });
}

template <class T>
void laset(Part uplo, Index m, Index n, Value<T> alpha, Value<T> beta, T* a, Index lda) {
  const Call call("laset", {{"m", m}, {"n", n}});
  Call::run([&] { set(alpha, beta, part_of(call, uplo, call.array("a", a, m, n, lda))); });
}

template <class T>
void geadd(Op trans, Index m, Index n, Value<T> alpha, const T* a, Index lda, Value<T> beta, T* b,
           Index ldb) {
  const Call call("geadd", {{"m", m}, {"n", n}});
  Call::run([&] {
    add(alpha, call.array("a", a, m, n, lda, call.op(trans)), beta, call.array("b", b, m, n, ldb));
  });
}

template <class T>
void transpose(Op trans, Index m, Index n, const T* a, Index lda, T* b, Index ldb) {
  const Call call("transpose", {{"m", m}, {"n", n}});
  Call::run([&] { tile::transpose(trans, call.array("a", a, m, n, lda), call.array("b", b, n, m, ldb)); });
}

template <class T>
void transpose_in_place(Op trans, Index n, T* a, Index lda) {
  const Call call("transpose_in_place", {{"n", n}});
  Call::run([&] { tile::transpose(trans, call.array("a", a, n, n, lda)); });
}

template <class T>
double lange(Norm norm, Index m, Index n, const T* a, Index lda) {
  const Call call("lange", {{"m", m}, {"n", n}});
  return Call::value([&] { return tile::norm(norm, call.array("a", a, m, n, lda)); });
}

template <class T>
double lansy(Norm norm, Uplo uplo, Index n, const T* a, Index lda) {
  return mirrored_norm("lansy", Structure::Symmetric, norm, uplo, n, a, lda);
}

template <class T>
double lanhe(Norm norm, Uplo uplo, Index n, const T* a, Index lda) {
  return mirrored_norm("lanhe", Structure::Hermitian, norm, uplo, n, a, lda);
}

template <class T>
double lantr(Norm norm, Uplo uplo, Diag diag, Index m, Index n, const T* a, Index lda) {
  const Call call("lantr", {{"m", m}, {"n", n}});
  return Call::value([&] {
    return tile::norm(norm, call.array("a", a, m, n, lda).triangular(call.uplo(uplo), call.diag(diag)));
  });
}

template <class T>
void gemm(Op transa, Op transb, Index m, Index n, Index k, Value<T> alpha, const T* a, Index lda, const T* b,
          Index ldb, Value<T> beta, T* c, Index ldc) {
  const Call call("gemm", {{"m", m}, {"n", n}, {"k", k}});
  Call::run([&] {
    tile::gemm(alpha, call.array("a", a, m, k, lda, call.op(transa, "transa")),
               call.array("b", b, k, n, ldb, call.op(transb, "transb")), beta, call.array("c", c, m, n, ldc));
  });
}

template <class T>
void symm(Side side, Uplo uplo, Index m, Index n, Value<T> alpha, const T* a, Index lda, const T* b,
          Index ldb, Value<T> beta, T* c, Index ldc) {
  mirrored_product("symm", Structure::Symmetric, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
}

template <class T>
void hemm(Side side, Uplo uplo, Index m, Index n, Value<T> alpha, const T* a, Index lda, const T* b,
          Index ldb, Value<T> beta, T* c, Index ldc) {
  mirrored_product("hemm", Structure::Hermitian, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
}

template <class T>
void syrk(Uplo uplo, Op trans, Index n, Index k, Value<T> alpha, const T* a, Index lda, Value<T> beta, T* c,
          Index ldc) {
  const Call call("syrk", {{"n", n}, {"k", k}});
  const Op op = rank_op<T>(call, trans, Structure::Symmetric);
  Call::run([&] {
    tile::syrk(alpha, call.array("a", a, n, k, lda, op), beta,
               call.array("c", c, n, n, ldc).symmetric(call.uplo(uplo)));
  });
}

template <class T>
void herk(Uplo uplo, Op trans, Index n, Index k, RealPart<T> alpha, const T* a, Index lda, RealPart<T> beta,
          T* c, Index ldc) {
  const Call call("herk", {{"n", n}, {"k", k}});
  const Op op = rank_op<T>(call, trans, Structure::Hermitian);
  Call::run([&] {
    tile::herk(alpha, call.array("a", a, n, k, lda, op), beta,
               call.array("c", c, n, n, ldc).hermitian(call.uplo(uplo)));
  });
}

template <class T>
void syr2k(Uplo uplo, Op trans, Index n, Index k, Value<T> alpha, const T* a, Index lda, const T* b,
           Index ldb, Value<T> beta, T* c, Index ldc) {
  const Call call("syr2k", {{"n", n}, {"k", k}});
  const Op op = rank_op<T>(call, trans, Structure::Symmetric);
  Call::run([&] {
    tile::syr2k(alpha, call.array("a", a, n, k, lda, op), call.array("b", b, n, k, ldb, op), beta,
                call.array("c", c, n, n, ldc).symmetric(call.uplo(uplo)));
  });
}

template <class T>
void her2k(Uplo uplo, Op trans, Index n, Index k, Value<T> alpha, const T* a, Index lda, const T* b,
           Index ldb, RealPart<T> beta, T* c, Index ldc) {
  const Call call("her2k", {{"n", n}, {"k", k}});
  const Op op = rank_op<T>(call, trans, Structure::Hermitian);
  Call::run([&] {
    tile::her2k(alpha, call.array("a", a, n, k, lda, op), call.array("b", b, n, k, ldb, op), beta,
                call.array("c", c, n, n, ldc).hermitian(call.uplo(uplo)));
  });
}

template <class T>
void trmm(Side side, Uplo uplo, Op trans, Diag diag, Index m, Index n, Value<T> alpha, const T* a, Index lda,
          T* b, Index ldb) {
  triangular("trmm", tile::trmm, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
}

template <class T>
void trsm(Side side, Uplo uplo, Op trans, Diag diag, Index m, Index n, Value<T> alpha, const T* a, Index lda,
          T* b, Index ldb) {
  triangular("trsm", tile::trsm, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
}

template <class T>
Info potrf(Uplo uplo, Index n, T* a, Index lda) {
  const Call call("potrf", {{"n", n}});
  return Call::info([&] { tile::potrf(call.array("a", a, n, n, lda).hermitian(call.uplo(uplo))); });
}

template <class T>
Info potrs(Uplo uplo, Index n, Index nrhs, const T* a, Index lda, T* b, Index ldb) {
  const Call call("potrs", {{"n", n}, {"nrhs", nrhs}});
  return Call::info([&] {
    tile::potrs(call.array("a", a, n, n, lda).hermitian(call.uplo(uplo)), call.array("b", b, n, nrhs, ldb));
  });
}

template <class T>
Info posv(Uplo uplo, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb) {
  const Call call("posv", {{"n", n}, {"nrhs", nrhs}});
  return Call::info([&] {
    tile::posv(call.array("a", a, n, n, lda).hermitian(call.uplo(uplo)), call.array("b", b, n, nrhs, ldb));
  });
}

template <class T>
Info potri(Uplo uplo, Index n, T* a, Index lda) {
  const Call call("potri", {{"n", n}});
  return Call::info([&] { tile::potri(call.array("a", a, n, n, lda).hermitian(call.uplo(uplo))); });
}

template <class T>
double logdet(Index n, const T* a, Index lda) {
  const Call call("logdet", {{"n", n}});
  return Call::value([&] { return log_determinant(call.array("a", a, n, n, lda)); });
}

template <class T>
Info getrf(Index m, Index n, T* a, Index lda, Pivot* ipiv) {
  const Call call("getrf", {{"m", m}, {"n", n}});
  return Call::info(
      [&] { tile::getrf(call.array("a", a, m, n, lda), call.column("ipiv", ipiv, std::min(m, n))); });
}

template <class T>
Info getrs(Op trans, Index n, Index nrhs, const T* a, Index lda, const Pivot* ipiv, T* b, Index ldb) {
  const Call call("getrs", {{"n", n}, {"nrhs", nrhs}});
  return Call::info([&] {
    tile::getrs(trans, call.array("a", a, n, n, lda), call.column("ipiv", ipiv, n),
                call.array("b", b, n, nrhs, ldb));
  });
}

template <class T>
Info gesv(Index n, Index nrhs, T* a, Index lda, Pivot* ipiv, T* b, Index ldb) {
  const Call call("gesv", {{"n", n}, {"nrhs", nrhs}});
  return Call::info([&] {
    tile::gesv(call.array("a", a, n, n, lda), call.column("ipiv", ipiv, n), call.array("b", b, n, nrhs, ldb));
  });
}

template <class T>
void geqrf(Index m, Index n, T* a, Index lda, T* tau) {
  factor_qr("geqrf", tile::geqrf, m, n, a, lda, tau);
}

template <class T>
void gelqf(Index m, Index n, T* a, Index lda, T* tau) {
  factor_qr("gelqf", tile::gelqf, m, n, a, lda, tau);
}

template <class T>
void unmqr(Side side, Op trans, Index m, Index n, Index k, const T* a, Index lda, const T* tau, T* c,
           Index ldc) {
  const Call call("unmqr", {{"m", m}, {"n", n}});
  const Index order = call.order(side, m, n);
  call.at_most({"k", k}, order);
  Call::run([&] {
    tile::unmqr(side, trans, qr_factors(call.array("a", a, order, k, lda), call.column("tau", tau, k)),
                call.array("c", c, m, n, ldc));
  });
}

template <class T>
void unmlq(Side side, Op trans, Index m, Index n, Index k, const T* a, Index lda, const T* tau, T* c,
           Index ldc) {
  const Call call("unmlq", {{"m", m}, {"n", n}});
  const Index order = call.order(side, m, n);
  call.at_most({"k", k}, order);
  Call::run([&] {
    tile::unmlq(side, trans, lq_factors(call.array("a", a, k, order, lda), call.column("tau", tau, k)),
                call.array("c", c, m, n, ldc));
  });
}

template <class T>
void ungqr(Index m, Index n, Index k, T* a, Index lda, const T* tau) {
  const Call call("ungqr", {{"m", m}});
  call.at_most({"n", n}, m);
  call.at_most({"k", k}, n);
  const Matrix<> q = call.array("a", a, m, n, lda);
  Call::run([&] { tile::ungqr(qr_factors(q, call.column("tau", tau, k)), q); });
}

template <class T>
void unglq(Index m, Index n, Index k, T* a, Index lda, const T* tau) {
  const Call call("unglq", {{"n", n}});
  call.at_most({"m", m}, n);
  call.at_most({"k", k}, m);
  const Matrix<> q = call.array("a", a, m, n, lda);
  Call::run([&] { tile::unglq(lq_factors(q, call.column("tau", tau, k)), q); });
}

template <class T>
Info gels(Op trans, Index m, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb) {
  const Call call("gels", {{"m", m}, {"n", n}, {"nrhs", nrhs}});
  const Op op = rank_op<T>(call, trans, Structure::Hermitian);
  return Call::info([&] {
    tile::gels(call.array("a", a, m, n, lda).applying(op), call.array("b", b, std::max(m, n), nrhs, ldb));
  });
}

#define INSTANTIATE(routine, result, letter, T, R) template BASALT_API decltype(routine<T>) routine<T>;
BASALT_FOR_EACH_TILE_FUNCTION(INSTANTIATE)

}  // namespace basalt::tile::lapack
