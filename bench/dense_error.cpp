#include "dense_error.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "error.hpp"

namespace basalt::bench {
namespace {

using Number = std::complex<double>;
using WideVector = std::vector<Number>;

/// From this many entries on, a pass is shared among the cores.
constexpr Index large = Index{1} << 20;

enum class Part : char { All, Lower, Upper, BelowDiagonal };

template <class Array>
double norm(const Array& x) {
  const auto size = static_cast<Index>(x.size());
  double squares = 0;
#pragma omp parallel for reduction(+ : squares) if (size >= large)
  for (Index i = 0; i < size; ++i) squares += x[i].real() * x[i].real() + x[i].imag() * x[i].imag();
  return std::sqrt(squares);
}

WideVector resized(WideVector x, Index size) {
  x.resize(size);
  return x;
}

WideVector minus(WideVector x, const WideVector& y) {
  std::ranges::transform(x, y, x.begin(), std::minus());
  return x;
}

/// No entry is small, and no two are alike.
WideVector probe(Index size) {
  WideVector x(size);
  for (Index i = 0; i < size; ++i)
    x[i] = (i % 3 == 0 ? -1 : 1) * (0.5 + static_cast<double>(i * 2'654'435'761 % 65'521) / 65'521);
  return x;
}

/// op(a part of A) x, for an x that is as if cut or padded with zeros to fit.
WideVector times(const Values& a, Shape shape, const WideVector& given, Op op = Op::NoTrans,
                 Part part = Part::All) {
  const WideVector x = resized(given, op == Op::NoTrans ? shape.columns : shape.rows);
  WideVector y(op == Op::NoTrans ? shape.rows : shape.columns);
  const bool is_plain = op == Op::NoTrans;
  constexpr Index run = 512;
  // Each thread has runs of y to itself.
#pragma omp parallel for schedule(dynamic) if (shape.size() >= large)
  for (Index top = 0; top < std::ssize(y); top += run) {
    const Index bottom = std::min(top + run, std::ssize(y));
    for (Index j = is_plain ? 0 : top; j < (is_plain ? shape.columns : bottom); ++j) {
      const Index first = part == Part::Lower ? j : part == Part::BelowDiagonal ? j + 1 : 0;
      const Index end = part == Part::Upper ? std::min(j + 1, shape.rows) : shape.rows;
      if (is_plain) {
        for (Index i = std::max(first, top); i < std::min(end, bottom); ++i)
          y[i] += a[i + j * shape.rows] * x[j];
      } else {
        for (Index i = first; i < end; ++i)
          y[j] += (op == Op::Trans ? a[i + j * shape.rows] : std::conj(a[i + j * shape.rows])) * x[i];
      }
    }
  }
  return y;
}

/// op(Q) x, for the Q whose reflectors `member` has.
WideVector reflected(const DenseCase& dense, const DenseMember& member, Op op, const WideVector& given) {
  const bool is_lq = dense.is_lq();
  const Index ld = dense.a.rows;
  WideVector x = resized(given, is_lq ? dense.a.columns : dense.a.rows);
  const bool is_adjoint = (op != Op::NoTrans) != is_lq;
  for (Index turn = 0; turn < dense.steps; ++turn) {
    const Index j = is_adjoint ? turn : dense.steps - 1 - turn;
    const auto v = [&](Index i) { return is_lq ? std::conj(member.a[j + i * ld]) : member.a[i + j * ld]; };
    Number weight = x[j];
    for (Index i = j + 1; i < std::ssize(x); ++i) weight += std::conj(v(i)) * x[i];
    weight *= is_adjoint ? std::conj(member.tau[j]) : member.tau[j];
    x[j] -= weight;
    for (Index i = j + 1; i < std::ssize(x); ++i) x[i] -= v(i) * weight;
  }
  return x;
}

WideVector lu_times(const DenseCase& dense, const DenseMember& factors, const WideVector& x) {
  const WideVector upper = times(factors.a, dense.a, x, Op::NoTrans, Part::Upper);
  WideVector y = times(factors.a, dense.a, upper, Op::NoTrans, Part::BelowDiagonal);
  std::ranges::transform(y, upper, y.begin(), std::plus());
  for (Index j = dense.steps - 1; j >= 0; --j) {
    const Pivot row = factors.pivots[j];
    if (row <= j || row > dense.a.rows) return WideVector(y.size(), invalid_result);
    std::swap(y[j], y[row - 1]);
  }
  return y;
}

/// The product of the factors and x.
WideVector factors_times(const DenseCase& dense, const DenseMember& factors, const WideVector& x) {
  const auto triangle = [&](Part part, Op op, const WideVector& y) {
    return times(factors.a, dense.a, y, op, part);
  };
  if (dense.is(Routine::Geqrf))
    return reflected(dense, factors, Op::NoTrans, triangle(Part::Upper, Op::NoTrans, x));
  if (dense.is(Routine::Gelqf))
    return triangle(Part::Lower, Op::NoTrans, reflected(dense, factors, Op::NoTrans, x));
  if (!dense.is_cholesky()) return lu_times(dense, factors, x);
  if (dense.uplo == Uplo::Lower)
    return triangle(Part::Lower, Op::NoTrans, triangle(Part::Lower, Op::ConjTrans, x));
  return triangle(Part::Upper, Op::ConjTrans, triangle(Part::Upper, Op::NoTrans, x));
}

double factor_error(const DenseCase& dense, const DenseMember& given, const DenseMember& result) {
  const WideVector x = probe(dense.a.columns);
  return norm(minus(factors_times(dense, result, x), times(given.a, dense.a, x))) / (norm(given.a) * norm(x));
}

double solution_error(const DenseCase& dense, const DenseMember& given, const DenseMember& result) {
  const bool is_turned = dense.op != Op::NoTrans;
  const Index equations = is_turned ? dense.a.columns : dense.a.rows;
  const Index unknowns = is_turned ? dense.a.rows : dense.a.columns;
  const WideVector weights = probe(dense.b.columns);
  const WideVector x = resized(times(result.b, dense.b, weights), unknowns);
  const WideVector b = resized(times(given.b, dense.b, weights), equations);
  const WideVector residual = minus(times(given.a, dense.a, x, dense.op), b);
  const double size = norm(given.a);
  const double scale = size * norm(x) + norm(given.b) * norm(weights);
  if (equations <= unknowns) return norm(residual) / scale;
  return norm(times(given.a, dense.a, residual, is_turned ? Op::NoTrans : Op::ConjTrans)) / (size * scale);
}

double inverse_error(const DenseCase& dense, const Values& a, const Values& inverse) {
  const WideVector x = probe(dense.a.columns);
  return norm(minus(times(inverse, dense.a, times(a, dense.a, x)), x)) / (norm(inverse) * norm(a) * norm(x));
}

double reflection_error(const DenseCase& dense, const DenseMember& given, const DenseMember& result) {
  if (dense.forms_q()) {
    const WideVector x = probe(dense.a.columns);
    return norm(minus(times(result.a, dense.a, x),
                      resized(reflected(dense, given, Op::NoTrans, x), dense.a.rows))) /
           norm(x);
  }
  const WideVector x = probe(dense.b.columns);
  const WideVector expected = dense.side == Side::Left
                                  ? reflected(dense, given, dense.op, times(given.b, dense.b, x))
                                  : times(given.b, dense.b, reflected(dense, given, dense.op, x));
  return norm(minus(times(result.b, dense.b, x), expected)) / (norm(given.b) * norm(x));
}

}  // namespace

double product_error(const BlasCase& blas, const Values& a, const Values& b, const Values& c,
                     const Values& result) {
  const WideVector x = probe(blas.c.columns);
  const WideVector y = times(b, blas.b, x);
  const bool is_mirrored = blas.routine == Routine::Symm;
  WideVector expected = times(a, blas.a, y, Op::NoTrans, is_mirrored ? Part::Lower : Part::All);
  if (is_mirrored)
    std::ranges::transform(expected, times(a, blas.a, y, Op::Trans, Part::BelowDiagonal), expected.begin(),
                           std::plus());
  std::ranges::transform(expected, times(c, blas.c, x), expected.begin(), [](Number product, Number former) {
    return double{BlasCase::alpha} * product + double{BlasCase::beta} * former;
  });
  return norm(minus(times(result, blas.c, x), expected)) / norm(expected);
}

double dense_error(const DenseCase& dense, const DenseMember& given, const DenseMember& result) {
  if (dense.applies_q() || dense.forms_q()) return reflection_error(dense, given, result);
  if (dense.is(Routine::Getri)) return inverse_error(dense, given.a, result.a);
  if (dense.is(Routine::Inverse)) return inverse_error(dense, given.a, result.b);
  const bool shows_factors = !dense.is(Routine::Getrs, Routine::Potrs, Routine::Gels);
  return larger(shows_factors ? factor_error(dense, given, result) : 0,
                dense.solves() ? solution_error(dense, given, result) : 0);
}

}  // namespace basalt::bench
