// LAPACK's dense factorisations and solves. Each returns its info.
#pragma once

#include <cmath>

#include "lapack/blas.hpp"

namespace basalt::lapack {

/// Basalt finds its own workspace, so it asks for the least that LAPACK allows.
template <class T>
struct Work {
  T* array;
  Index given;
  Index least;

  [[nodiscard]] bool is_valid() const { return given == -1 || given >= std::max<Index>(least, 1); }

  /// Returns whether the routine is to go on.
  [[nodiscard]] bool answer(Info info) const {
    if (info != 0) return false;
    // A float may round the size down.
    const Index size = std::max<Index>(least, 1);
    const auto nearest = static_cast<RealPart<T>>(size);
    *array = static_cast<Index>(nearest) < size ? std::nextafter(nearest, 2 * nearest) : nearest;
    return given != -1;
  }
};

template <class T>
Info getrf(Index m, Index n, T* a, Index lda, Pivot* ipiv) {
  if (const Info info = first_invalid({{1, m >= 0}, {2, n >= 0}, {4, holds_rows(lda, m)}})) return info;
  const Index k = std::min(m, n);
  return route(
      m, n, k, [&] { return tile::lapack::getrf(m, n, a, lda, ipiv); },
      [&](std::span<Info> info) { basalt::getrf(queue(), matrix(a, m, n, lda), vector(ipiv, k), info); });
}

/// The same solve by its parts, for swaps that LAPACK takes although no getrf makes them.
template <class T>
void solve_with_any_swaps(Op trans, Index n, Index nrhs, const T* a, Index lda, const Pivot* ipiv, T* b,
                          Index ldb) {
  const bool is_plain = trans == Op::NoTrans;
  const auto swap_rows = [&] {
    for (Index turn = 0; turn < n; ++turn) {
      const Index i = is_plain ? turn : n - 1 - turn;
      for (Index j = 0; j < nrhs; ++j) std::swap(b[i + j * ldb], b[ipiv[i] - 1 + j * ldb]);
    }
  };
  if (is_plain) swap_rows();
  for (const bool is_l : {is_plain, !is_plain}) {
    triangular<true, T>(Side::Left, is_l ? Uplo::Lower : Uplo::Upper, trans,
                        is_l ? Diag::Unit : Diag::NonUnit, n, nrhs, 1, a, lda, b, ldb);
  }
  if (!is_plain) swap_rows();
}

template <class T>
Info getrs(Op trans, Index n, Index nrhs, const T* a, Index lda, const Pivot* ipiv, T* b, Index ldb) {
  const Info info = first_invalid({{1, is_one_of(trans, "NTC")},
                                   {2, n >= 0},
                                   {3, nrhs >= 0},
                                   {5, holds_rows(lda, n)},
                                   {8, holds_rows(ldb, n)}});
  if (info != 0 || nrhs == 0) return info;
  const std::span pivots(ipiv, n);
  if (!std::ranges::all_of(pivots, [&](Pivot row) { return 1 <= row && row <= n; })) return -6;
  if (std::ranges::any_of(pivots, [&](const Pivot& row) { return row <= &row - ipiv; })) {
    solve_with_any_swaps(trans, n, nrhs, a, lda, ipiv, b, ldb);
    return 0;
  }
  return route(
      n, n, nrhs, [&] { tile::lapack::getrs(trans, n, nrhs, a, lda, ipiv, b, ldb); },
      [&](auto) {
        basalt::getrs(queue(), trans, matrix(a, n, n, lda), vector(ipiv, n), matrix(b, n, nrhs, ldb));
      });
}

template <class T>
Info gesv(Index n, Index nrhs, T* a, Index lda, Pivot* ipiv, T* b, Index ldb) {
  Info info = first_invalid({{1, n >= 0}, {2, nrhs >= 0}, {4, holds_rows(lda, n)}, {7, holds_rows(ldb, n)}});
  if (info == 0) info = getrf(n, n, a, lda, ipiv);
  return info != 0 ? info : getrs<T>(Op::NoTrans, n, nrhs, a, lda, ipiv, b, ldb);
}

template <class T>
Info getri(Index n, T* a, Index lda, const Pivot* ipiv, T* work, Index lwork) {
  const Work<T> workspace{work, lwork, n};
  Info info = first_invalid({{1, n >= 0}, {3, holds_rows(lda, n)}, {6, workspace.is_valid()}});
  if (!workspace.answer(info)) return info;
  for (Index j = 0; j < n; ++j) {
    if (a[j + j * lda] == T()) return static_cast<Info>(j + 1);
  }
  basalt::getri(queue(), matrix(a, n, n, lda), vector(ipiv, n), {&info, 1});
  return info == bad_pivots ? -4 : info;
}

template <class T>
Info potrf(Uplo uplo, Index n, T* a, Index lda) {
  if (const Info info = first_invalid({{1, is_one_of(uplo, "LU")}, {2, n >= 0}, {4, holds_rows(lda, n)}}))
    return info;
  return route(
      n, n, n, [&] { return tile::lapack::potrf(uplo, n, a, lda); },
      [&](std::span<Info> info) { basalt::potrf(queue(), uplo, matrix(a, n, n, lda), info); });
}

inline Info check_po_system(Uplo uplo, Index n, Index nrhs, Index lda, Index ldb) {
  return first_invalid({{1, is_one_of(uplo, "LU")},
                        {2, n >= 0},
                        {3, nrhs >= 0},
                        {5, holds_rows(lda, n)},
                        {7, holds_rows(ldb, n)}});
}

/// LAPACK takes any triangular factor, such as the R of a QR, where Basalt's potrs wants a positive diagonal.
template <class T>
Info potrs(Uplo uplo, Index n, Index nrhs, const T* a, Index lda, T* b, Index ldb) {
  if (const Info info = check_po_system(uplo, n, nrhs, lda, ldb)) return info;
  for (const Uplo turn : {Uplo::Lower, Uplo::Upper})
    triangular<true, T>(Side::Left, uplo, turn == uplo ? Op::NoTrans : Op::ConjTrans, Diag::NonUnit, n, nrhs,
                        1, a, lda, b, ldb);
  return 0;
}

template <class T>
Info posv(Uplo uplo, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb) {
  Info info = check_po_system(uplo, n, nrhs, lda, ldb);
  if (info == 0) info = potrf(uplo, n, a, lda);
  return info != 0 ? info : potrs<T>(uplo, n, nrhs, a, lda, b, ldb);
}

template <bool IsLq, class T>
Info reflect(Index m, Index n, T* a, Index lda, T* tau, T* work, Index lwork) {
  const Index k = std::min(m, n);
  const Work<T> workspace{work, lwork, k == 0 ? 1 : IsLq ? m : n};
  const Info info =
      first_invalid({{1, m >= 0}, {2, n >= 0}, {4, holds_rows(lda, m)}, {7, workspace.is_valid()}});
  if (!workspace.answer(info)) return info;
  return route(
      m, n, k, [&] { (IsLq ? tile::lapack::gelqf<T> : tile::lapack::geqrf<T>)(m, n, a, lda, tau); },
      [&](auto) {
        (IsLq ? basalt::gelqf<T> : basalt::geqrf<T>)(queue(), matrix(a, m, n, lda), vector(tau, k));
      });
}

template <bool IsLq, class T>
Info apply_q(Side side, Op trans, Index m, Index n, Index k, const T* a, Index lda, const T* tau, T* c,
             Index ldc, T* work, Index lwork) {
  const Index order = side == Side::Left ? m : n;
  const auto reflectors = before_op(IsLq ? Op::Trans : Op::NoTrans, single(a), order, k, lda);
  const Work<T> workspace{work, lwork, side == Side::Left ? n : m};
  const Info info = first_invalid({{1, is_one_of(side, "LR")},
                                   {2, is_one_of(trans, std::floating_point<T> ? "NT" : "NC")},
                                   {3, m >= 0},
                                   {4, n >= 0},
                                   {5, 0 <= k && k <= order},
                                   {7, holds_rows(lda, reflectors.rows)},
                                   {10, holds_rows(ldc, m)},
                                   {12, workspace.is_valid()}});
  if (!workspace.answer(info)) return info;
  return route(
      m, n, k,
      [&] {
        (IsLq ? tile::lapack::unmlq<T> : tile::lapack::unmqr<T>)(side, trans, m, n, k, a, lda, tau, c, ldc);
      },
      [&](auto) {
        (IsLq ? basalt::unmlq<T> : basalt::unmqr<T>)(queue(), side, trans, reflectors, vector(tau, k),
                                                     matrix(c, m, n, ldc));
      });
}

template <bool IsLq, class T>
Info form_q(Index m, Index n, Index k, T* a, Index lda, const T* tau, T* work, Index lwork) {
  const Index vectors = IsLq ? m : n;
  const Work<T> workspace{work, lwork, vectors};
  const Info info = first_invalid({{1, m >= 0},
                                   {2, IsLq ? n >= m : 0 <= n && n <= m},
                                   {3, 0 <= k && k <= vectors},
                                   {5, holds_rows(lda, m)},
                                   {8, workspace.is_valid()}});
  if (!workspace.answer(info)) return info;
  return route(
      m, n, k, [&] { (IsLq ? tile::lapack::unglq<T> : tile::lapack::ungqr<T>)(m, n, k, a, lda, tau); },
      [&](auto) {
        (IsLq ? basalt::unglq<T> : basalt::ungqr<T>)(queue(), matrix(a, m, n, lda), vector(tau, k));
      });
}

}  // namespace basalt::lapack
