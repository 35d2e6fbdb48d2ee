// Level 3 BLAS. Each returns 0, or minus the position of a bad argument.
#pragma once

#include <vector>

#include "core/before_op.hpp"
#include "lapack/arguments.hpp"
#include "lapack/route.hpp"

namespace basalt::lapack {

template <class T>
Info gemm(Op transa, Op transb, Index m, Index n, Index k, T alpha, const T* a, Index lda, const T* b,
          Index ldb, T beta, T* c, Index ldc) {
  const auto of_a = before_op(transa, single(a), m, k, lda);
  const auto of_b = before_op(transb, single(b), k, n, ldb);
  const Info info = first_invalid({{1, is_one_of(transa, "NTC")},
                                   {2, is_one_of(transb, "NTC")},
                                   {3, m >= 0},
                                   {4, n >= 0},
                                   {5, k >= 0},
                                   {8, holds_rows(lda, of_a.rows)},
                                   {10, holds_rows(ldb, of_b.rows)},
                                   {13, holds_rows(ldc, m)}});
  if (info != 0) return info;
  return route(
      m, n, k, [&] { tile::lapack::gemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc); },
      [&](auto) { basalt::gemm(queue(), transa, transb, alpha, of_a, of_b, beta, matrix(c, m, n, ldc)); });
}

template <bool IsHermitian, class T>
Info mirrored(Side side, Uplo uplo, Index m, Index n, T alpha, const T* a, Index lda, const T* b, Index ldb,
              T beta, T* c, Index ldc) {
  const Index order = side == Side::Left ? m : n;
  const Info info = first_invalid({{1, is_one_of(side, "LR")},
                                   {2, is_one_of(uplo, "LU")},
                                   {3, m >= 0},
                                   {4, n >= 0},
                                   {7, holds_rows(lda, order)},
                                   {9, holds_rows(ldb, m)},
                                   {12, holds_rows(ldc, m)}});
  if (info != 0) return info;
  return route(
      m, n, order,
      [&] {
        (IsHermitian ? tile::lapack::hemm<T> : tile::lapack::symm<T>)(side, uplo, m, n, alpha, a, lda, b, ldb,
                                                                      beta, c, ldc);
      },
      [&](auto) {
        (IsHermitian ? basalt::hemm<T> : basalt::symm<T>)(queue(), side, uplo, alpha,
                                                          matrix(a, order, order, lda), matrix(b, m, n, ldb),
                                                          beta, matrix(c, m, n, ldc));
      });
}

template <bool IsHermitian, class T>
using Weight = std::conditional_t<IsHermitian, RealPart<T>, T>;

/// What syrk, herk, syr2k and her2k have up to A.
template <bool IsHermitian, class T>
Info check_rank_k(Uplo uplo, Op trans, Index n, Index k, Index lda) {
  const std::string_view ops = std::floating_point<T> ? "NTC" : IsHermitian ? "NC" : "NT";
  return first_invalid({{1, is_one_of(uplo, "LU")},
                        {2, is_one_of(trans, ops)},
                        {3, n >= 0},
                        {4, k >= 0},
                        {7, holds_rows(lda, trans == Op::NoTrans ? n : k)}});
}

template <bool IsHermitian, class T>
Info rank_k(Uplo uplo, Op trans, Index n, Index k, Weight<IsHermitian, T> alpha, const T* a, Index lda,
            Weight<IsHermitian, T> beta, T* c, Index ldc) {
  if (const Info info = check_rank_k<IsHermitian, T>(uplo, trans, n, k, lda)) return info;
  if (!holds_rows(ldc, n)) return -10;
  const auto run = [&](auto tiled, auto batched) {
    return route(
        n, n, k, [&] { tiled()(uplo, trans, n, k, alpha, a, lda, beta, c, ldc); },
        [&](auto) {
          batched(queue(), uplo, trans, alpha, before_op(trans, single(a), n, k, lda), beta,
                  matrix(c, n, n, ldc));
        });
  };
  if constexpr (IsHermitian) {
    return run([] { return tile::lapack::herk<T>; }, basalt::herk<T>);
  } else {
    return run([] { return tile::lapack::syrk<T>; }, basalt::syrk<T>);
  }
}

/// The batched library has no such routine. Off the diagonal it is two products, and on it one that holds
/// both terms.
template <bool IsHermitian, class T>
void rank_2k_by_gemm(Uplo uplo, Op trans, Index n, Index k, T alpha, const T* a, Index lda, const T* b,
                     Index ldb, Weight<IsHermitian, T> beta, T* c, Index ldc) {
  const auto mirrored = [](T x) { return IsHermitian ? conjugated(x) : x; };
  const Op other = trans != Op::NoTrans ? Op::NoTrans : IsHermitian ? Op::ConjTrans : Op::Trans;
  const auto rows_of = [&](const T* x, Index ld, Index first, Index size) {
    return before_op(trans, single(x + first * (trans == Op::NoTrans ? 1 : ld)), size, k, ld);
  };
  constexpr Index block = 192;
  std::vector<T> square(std::min(n, block) * std::min(n, block));
  for (Index left = 0; left < n; left += block) {
    const Index width = std::min(block, n - left);
    const Index top = uplo == Uplo::Lower ? left + width : 0;
    const auto beside = matrix(c + top + left * ldc, uplo == Uplo::Lower ? n - top : left, width, ldc);
    const auto of_a = rows_of(a, lda, left, width);
    const auto of_b = rows_of(b, ldb, left, width);
    basalt::gemm(queue(), trans, other, alpha, rows_of(a, lda, top, beside.rows), of_b, beta, beside);
    basalt::gemm(queue(), trans, other, mirrored(alpha), rows_of(b, ldb, top, beside.rows), of_a, 1, beside);
    basalt::gemm(queue(), trans, other, alpha, of_a, of_b, 0, matrix(square.data(), width, width, width));
    for (Index j = 0; j < width; ++j) {
      for (Index i = uplo == Uplo::Lower ? j : 0; i < (uplo == Uplo::Lower ? width : j + 1); ++i) {
        T& entry = c[left + i + (left + j) * ldc];
        const T sum =
            square[i + j * width] + mirrored(square[j + i * width]) + (T(beta) == T() ? T() : beta * entry);
        entry = IsHermitian && i == j ? std::real(sum) : sum;
      }
    }
  }
}

template <bool IsHermitian, class T>
Info rank_2k(Uplo uplo, Op trans, Index n, Index k, T alpha, const T* a, Index lda, const T* b, Index ldb,
             Weight<IsHermitian, T> beta, T* c, Index ldc) {
  Info info = check_rank_k<IsHermitian, T>(uplo, trans, n, k, lda);
  if (info == 0)
    info = first_invalid({{9, holds_rows(ldb, trans == Op::NoTrans ? n : k)}, {12, holds_rows(ldc, n)}});
  if (info != 0 || n == 0 || ((alpha == T() || k == 0) && T(beta) == T(1))) return info;
  return route(
      n, n, k,
      [&] {
        if constexpr (IsHermitian) {
          tile::lapack::her2k(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        } else {
          tile::lapack::syr2k(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        }
      },
      [&](auto) { rank_2k_by_gemm<IsHermitian>(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc); });
}

template <bool Solves, class T>
Info triangular(Side side, Uplo uplo, Op trans, Diag diag, Index m, Index n, T alpha, const T* a, Index lda,
                T* b, Index ldb) {
  const Index order = side == Side::Left ? m : n;
  const Info info = first_invalid({{1, is_one_of(side, "LR")},
                                   {2, is_one_of(uplo, "LU")},
                                   {3, is_one_of(trans, "NTC")},
                                   {4, is_one_of(diag, "NU")},
                                   {5, m >= 0},
                                   {6, n >= 0},
                                   {9, holds_rows(lda, order)},
                                   {11, holds_rows(ldb, m)}});
  if (info != 0) return info;
  return route(
      m, n, order,
      [&] {
        (Solves ? tile::lapack::trsm<T> : tile::lapack::trmm<T>)(side, uplo, trans, diag, m, n, alpha, a, lda,
                                                                 b, ldb);
      },
      [&](auto) {
        (Solves ? basalt::trsm<T> : basalt::trmm<T>)(queue(), side, uplo, trans, diag, alpha,
                                                     matrix(a, order, order, lda), matrix(b, m, n, ldb));
      });
}

}  // namespace basalt::lapack
