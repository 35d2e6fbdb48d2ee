// LAPACK's band and tridiagonal routines. Each returns its info.
#pragma once

#include <ranges>
#include <vector>

#include "lapack/arguments.hpp"
#include "lapack/route.hpp"

namespace basalt::lapack {

template <class T>
Info gbtrf(Index m, Index n, Index kl, Index ku, T* ab, Index ldab, Pivot* ipiv) {
  Info info =
      first_invalid({{1, m >= 0}, {2, n >= 0}, {3, kl >= 0}, {4, ku >= 0}, {6, ldab >= band_rows(kl, ku)}});
  if (info == 0)
    basalt::gbtrf<T>(queue(), {single(ab), m, n, kl, ku, ldab}, vector(ipiv, std::min(m, n)), {&info, 1});
  return info;
}

template <class T>
Info gbtrs(Op trans, Index n, Index kl, Index ku, Index nrhs, const T* ab, Index ldab, const Pivot* ipiv,
           T* b, Index ldb) {
  const Info info = first_invalid({{1, is_one_of(trans, "NTC")},
                                   {2, n >= 0},
                                   {3, kl >= 0},
                                   {4, ku >= 0},
                                   {5, nrhs >= 0},
                                   {7, ldab >= band_rows(kl, ku)},
                                   {10, holds_rows(ldb, n)}});
  if (info != 0) return info;
  Info outcome = 0;
  basalt::gbtrs<T>(queue(), trans, {single(ab), n, n, kl, ku, ldab}, vector(ipiv, n), matrix(b, n, nrhs, ldb),
                   {&outcome, 1});
  return outcome == bad_pivots ? -8 : 0;
}

template <class T>
Info gbsv(Index n, Index kl, Index ku, Index nrhs, T* ab, Index ldab, Pivot* ipiv, T* b, Index ldb) {
  Info info = first_invalid({{1, n >= 0},
                             {2, kl >= 0},
                             {3, ku >= 0},
                             {4, nrhs >= 0},
                             {6, ldab >= band_rows(kl, ku)},
                             {9, holds_rows(ldb, n)}});
  if (info == 0) info = gbtrf(n, n, kl, ku, ab, ldab, ipiv);
  return info != 0 ? info : gbtrs<T>(Op::NoTrans, n, kl, ku, nrhs, ab, ldab, ipiv, b, ldb);
}

template <class T>
Info pbtrf(Uplo uplo, Index n, Index kd, T* ab, Index ldab) {
  Info info = first_invalid({{1, is_one_of(uplo, "LU")}, {2, n >= 0}, {3, kd >= 0}, {5, ldab > kd}});
  if (info == 0) basalt::pbtrf<T>(queue(), uplo, {single(ab), n, kd, ldab}, {&info, 1});
  return info;
}

inline Info check_pb_system(Uplo uplo, Index n, Index kd, Index nrhs, Index ldab, Index ldb) {
  return first_invalid({{1, is_one_of(uplo, "LU")},
                        {2, n >= 0},
                        {3, kd >= 0},
                        {4, nrhs >= 0},
                        {6, ldab > kd},
                        {8, holds_rows(ldb, n)}});
}

/// LAPACK takes any triangular factor, such as the R of a QR. Basalt's has a positive diagonal, and turning
/// the columns of L, or the rows of U, to that leaves their product as it is.
template <class T>
Info pbtrs(Uplo uplo, Index n, Index kd, Index nrhs, const T* ab, Index ldab, T* b, Index ldb) {
  if (const Info info = check_pb_system(uplo, n, kd, nrhs, ldab, ldb)) return info;
  const bool is_lower = uplo == Uplo::Lower;
  std::vector<T> turned;
  for (Index j = 0; j < n; ++j) {
    const Index diagonal = j * ldab + (is_lower ? 0 : kd);
    if (std::imag(ab[diagonal]) == 0 && !(std::real(ab[diagonal]) < 0)) continue;
    if (turned.empty()) turned.assign(ab, ab + (n - 1) * ldab + kd + 1);
    const T phase = conjugated(ab[diagonal]) / std::abs(ab[diagonal]);
    for (Index d = 0; d <= std::min(kd, n - 1 - j); ++d)
      turned[diagonal + d * (is_lower ? 1 : ldab - 1)] *= phase;
  }
  basalt::pbtrs<T>(queue(), uplo, {single(turned.empty() ? ab : turned.data()), n, kd, ldab},
                   matrix(b, n, nrhs, ldb));
  return 0;
}

template <class T>
Info pbsv(Uplo uplo, Index n, Index kd, Index nrhs, T* ab, Index ldab, T* b, Index ldb) {
  Info info = check_pb_system(uplo, n, kd, nrhs, ldab, ldb);
  if (info == 0) info = pbtrf(uplo, n, kd, ab, ldab);
  return info != 0 ? info : pbtrs<T>(uplo, n, kd, nrhs, ab, ldab, b, ldb);
}

/// LAPACK also returns U in the diagonals, which Basalt's gtsv does not make, so this is a band LU.
template <class T>
Info gtsv(Index n, Index nrhs, T* dl, T* d, T* du, T* b, Index ldb) {
  Info info = first_invalid({{1, n >= 0}, {2, nrhs >= 0}, {7, holds_rows(ldb, n)}});
  if (info != 0 || n == 0) return info;
  std::vector<T> ab(4 * n);
  std::vector<Pivot> pivots(n);
  for (Index j = 0; j < n; ++j) {
    if (j > 0) ab[4 * j + 1] = du[j - 1];
    ab[4 * j + 2] = d[j];
    if (j + 1 < n) ab[4 * j + 3] = dl[j];
  }
  info = gbtrf(n, n, 1, 1, ab.data(), 4, pivots.data());

  // Band LU multiplies by reciprocals, and so can miss a zero pivot that gtsv's divisions hit exactly.
  const auto has_cancelled = [&, noise = std::sqrt(std::numeric_limits<RealPart<T>>::epsilon())](Index j) {
    return std::norm(ab[4 * j + 2]) <= std::norm(noise * d[j]);
  };
  if (info == 0 && std::ranges::any_of(std::views::iota(Index{0}, n), has_cancelled)) {
    basalt::gtsv<T>(queue().forcing({.kernel = "ordered"}),
                    {vector(dl, n - 1), vector(d, n), vector(du, n - 1)}, matrix(b, n, 0, ldb), {&info, 1});
  }
  for (Index j = 0; j < n; ++j) {
    if (j > 1) dl[j - 2] = ab[4 * j];
    if (j > 0) du[j - 1] = ab[4 * j + 1];
    d[j] = j + 1 == info ? T() : ab[4 * j + 2];
  }
  return info != 0 ? info : gbtrs<T>(Op::NoTrans, n, 1, 1, nrhs, ab.data(), 4, pivots.data(), b, ldb);
}

}  // namespace basalt::lapack
