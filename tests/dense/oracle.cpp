#include "dense/oracle.hpp"

#include <algorithm>

#include "dense/lapack.hpp"
#include "support/mismatch.hpp"

namespace basalt::test::dense {
namespace {

/// In roundings, as in LAPACK's own tests.
constexpr double threshold = 30;

Matrix first_rows(const Matrix& a, Index rows) {
  return tabulate(rows, a.columns(), [&](Index i, Index j) { return a(i, j); });
}

Matrix triangle(Uplo uplo, const Matrix& a) {
  return tabulate(a.rows(), a.columns(),
                  [&](Index i, Index j) { return (uplo == Uplo::Lower ? i >= j : i <= j) ? a(i, j) : 0; });
}

double norm(std::span<const Number> entries) {
  double squares = 0;
  for (const Number& x : entries) squares += x.real() * x.real() + x.imag() * x.imag();
  return std::sqrt(squares);
}

double column_norm(const Matrix& a, Index j) { return norm(a.entries().subspan(j * a.rows(), a.rows())); }

/// Column j may be `allowed(j)` away.
template <class Allowed>
void require_near(std::string_view what, const Matrix& found, const Matrix& wanted, const Allowed& allowed) {
  const Matrix difference =
      tabulate(wanted.rows(), wanted.columns(), [&](Index i, Index j) { return found(i, j) - wanted(i, j); });
  for (Index j = 0; j < wanted.columns(); ++j) {
    const double error = column_norm(difference, j);
    require(std::isfinite(error) && error <= allowed(j), "{} is {:.3g} off in column {}, more than {:.3g}",
            what, error, j, allowed(j));
  }
}

/// The relative change that rounding makes to a column in so many steps.
double rounding_in(Precision precision, Index steps) {
  return static_cast<double>(2 * steps + 16) * Arithmetic(precision).epsilon;
}

void require_within(std::string_view what, double relative, const Matrix& found, const Matrix& wanted) {
  require_near(what, found, wanted, [&](Index j) { return relative * column_norm(wanted, j); });
}

double largest_below_pivot(const Matrix& factors, Index j) {
  double largest = 0;
  for (Index i = j + 1; i < factors.rows(); ++i)
    largest = std::max(largest, magnitude(factors(i, j) * factors(j, j)));
  return largest;
}

/// They may part from LAPACK's only where rounding decides between two rows.
void require_lapack_pivots(Precision precision, const System& result) {
  Matrix factors = result.original;
  const std::vector<Pivot> pivots = lapack::getrf(factors);
  const auto [ours, lapacks] = std::ranges::mismatch(result.pivots, pivots);
  if (lapacks == pivots.end()) return;
  const Index j = lapacks - pivots.begin();
  const double nearly = 1 - 4 * std::sqrt(Arithmetic(precision).epsilon);
  require(largest_below_pivot(factors, j) >= nearly * magnitude(factors(j, j)),
          "ipiv[{}] = {}, but LAPACK's is {}", j, *ours, *lapacks);
}

void require_lu(Precision precision, const System& result) {
  require_pivots_in_range(result);
  const Matrix& factors = result.a;
  const Index steps = std::ssize(result.pivots);
  Matrix permuted = result.original;
  for (Index j = 0; j < steps; ++j) {
    require(
        largest_below_pivot(factors, j) <= (1 + 8 * Arithmetic(precision).epsilon) * magnitude(factors(j, j)),
        "pivot {} is not the largest in its column", j);
    for (Index c = 0; c < permuted.columns(); ++c)
      std::swap(permuted(j, c), permuted(result.pivots[j] - 1, c));
  }
  const Matrix lower = tabulate(factors.rows(), steps, [&](Index i, Index j) {
    return i > j ? factors(i, j) : Number(i == j ? 1 : 0);
  });
  require_within("L U", rounding_in(precision, steps),
                 lapack::product(lower, first_rows(triangle(Uplo::Upper, factors), steps)), permuted);
  if (result.info != 0) return;
  require_lapack_pivots(precision, result);
}

void require_cholesky(Precision precision, Uplo uplo, const System& result) {
  if (result.info != 0) {
    const bool is_positive = result.a(result.info - 1, result.info - 1).real() > 0;
    require(!is_positive, "the failure does not show on the diagonal");
    return;
  }
  const Matrix factor = triangle(uplo, result.a);
  for (Index j = 0; j < factor.rows(); ++j)
    require(factor(j, j).real() > 0 && factor(j, j).imag() == 0, "diagonal entry {} is not positive", j);
  require_within("the factor's square", rounding_in(precision, factor.rows()),
                 uplo == Uplo::Lower ? lapack::product(factor, factor, Op::NoTrans, Op::ConjTrans)
                                     : lapack::product(factor, factor, Op::ConjTrans),
                 result.original);
}

void require_solution(Precision precision, Op op, const System& given, const Matrix& x) {
  const double unit = threshold * Arithmetic(precision).epsilon * norm(given.original.entries());
  require_near("A X", lapack::product(given.original, x, op), given.b,
               [&](Index j) { return unit * column_norm(x, j); });
}

void require_determinant(Precision precision, const System& result, double condition) {
  Matrix factors = result.original;
  const std::vector<Pivot> pivots = lapack::getrf(factors);
  double log_abs = 0;
  double summed = 0;
  Number sign = 1;
  for (Index j = 0; j < factors.rows(); ++j) {
    const double size = std::abs(factors(j, j));
    log_abs += std::log(size);
    summed += std::abs(log_abs) + 1;
    sign *= factors(j, j) / (pivots[j] == j + 1 ? size : -size);
  }
  const double unit = 4 * Arithmetic(precision).epsilon;
  if (result.log_abs.rows() > 0)
    require_near("log|det|", result.log_abs, Matrix(1, 1, log_abs),
                 [&](Index) { return unit * (condition + summed); });
  if (result.sign.rows() > 0)
    require_near("the sign", result.sign, Matrix(1, 1, sign), [&](Index) { return unit * condition; });
}

void require_inverse(Precision precision, const Form& form, const System& result) {
  const Matrix& x = form.is(Routine::Getri) || form.is_in_place ? result.a : result.b;
  if (result.info != 0) {
    require_all_nan(x);
    if (result.log_abs.rows() > 0) require_equal("log|det|", result.log_abs, Matrix(1, 1, std::log(0.0)));
    if (result.sign.rows() > 0) require_equal("sign", result.sign, Matrix(1, 1));
    return;
  }
  const double condition = norm(x.entries()) * norm(result.original.entries());
  const double each =
      threshold * Arithmetic(precision).epsilon * condition / std::sqrt(static_cast<double>(x.rows()));
  require_near("X A", lapack::product(x, result.original), identity(x.rows(), x.rows()),
               [&](Index) { return each; });
  require_determinant(precision, result, condition);
}

/// The first columns of Q, or rows in LQ, to fill a matrix of these sizes.
Matrix part_of_q(bool is_lq, const System& factors, Index rows, Index columns) {
  return lapack::apply_q(is_lq, is_lq ? Side::Right : Side::Left, Op::NoTrans, factors.a, factors.tau,
                         identity(rows, columns));
}

/// Norms and inner products over many rows round more than the steps alone tell.
double rounding_in_reflections(Precision precision, const Matrix& a) {
  const auto [shorter, longer] = std::minmax({a.rows(), a.columns()});
  return rounding_in(precision, shorter + longer / 16);
}

/// Reflections are accurate in each column of QR, and in each row of LQ.
void require_reflected(std::string_view what, double relative, bool by_rows, const Matrix& found,
                       const Matrix& wanted) {
  if (by_rows) {
    require_within(what, relative, transposed(found, false), transposed(wanted, false));
  } else {
    require_within(what, relative, found, wanted);
  }
}

void require_qr(Precision precision, bool is_lq, const System& result) {
  for (Index j = 0; j < result.tau.rows(); ++j) {
    const Number tau = result.tau(j, 0);
    require(result.a(j, j).imag() == 0, "diagonal entry {} is not real", j);
    require(tau == 0.0 || tau.real() > 0.999, "tau[{}] = {} is of the reflector that cancels", j, tau.real());
  }
  require_unitary(precision, is_lq, result);
  const Matrix product = lapack::apply_q(is_lq, is_lq ? Side::Right : Side::Left, Op::NoTrans, result.a,
                                         result.tau, triangle(is_lq ? Uplo::Lower : Uplo::Upper, result.a));
  require_reflected("Q R", rounding_in_reflections(precision, result.a), is_lq, product, result.original);
}

/// Errors in X are compared with LAPACK's directly, which needs a well-conditioned A.
void require_least_squares(Precision precision, Op op, const System& given, const System& result) {
  Matrix factors = given.a;
  Matrix x = given.b;
  lapack::gels(op, factors, x);
  const double relative = 2 * rounding_in_reflections(precision, factors);
  const auto [unknowns, equations] = op == Op::NoTrans ? std::pair(factors.columns(), factors.rows())
                                                       : std::pair(factors.rows(), factors.columns());
  const Matrix b = first_rows(given.b, equations);
  require_near("X", result.b, first_rows(x, unknowns),
               [&](Index j) { return relative * column_norm(b, j) / std::abs(factors(0, 0)); });
  require_reflected("the factors", relative, factors.rows() < factors.columns(), result.a, factors);
}

}  // namespace

void require_right(Precision precision, const Form& form, const System& given, const System& result) {
  if (form.has_info())
    require(result.info == given.expected_info, "info = {}, not {}", result.info, given.expected_info);
  if (form.is(Routine::Getrf, Routine::Gesv)) require_lu(precision, result);
  if (form.is(Routine::Potrf, Routine::Posv)) require_cholesky(precision, form.uplo, result);
  if (form.inverts()) require_inverse(precision, form, result);
  if (form.factors_qr()) require_qr(precision, form.is_lq(), result);
  const double relative = rounding_in_reflections(precision, given.a);
  if (form.applies_q()) {
    require_reflected("C", relative, form.side == Side::Right, result.b,
                      lapack::apply_q(form.is_lq(), form.side, form.op, given.a, given.tau, given.b));
  }
  if (form.forms_q()) {
    require_reflected("Q", relative, form.is_lq(), result.a,
                      part_of_q(form.is_lq(), given, given.a.rows(), given.a.columns()));
  }
  if (!form.solves() || given.b.entries().empty()) return;
  if (result.info != 0) {
    require_all_nan(result.b);
  } else if (form.is(Routine::Gels)) {
    require_least_squares(precision, form.op, given, result);
  } else {
    require_solution(precision, form.op, given, result.b);
    if (form.is(Routine::Gesv))
      require_solution(precision, form.op, given, lapack::getrs(result.a, result.pivots, given.b));
  }
}

void require_pivots_in_range(const System& factors) {
  for (Index j = 0; const Pivot row : factors.pivots) {
    require(j < row && row <= factors.a.rows(), "ipiv[{}] = {} is out of range", j, row);
    ++j;
  }
}

/// I - tau v v^H is unitary if |tau|^2 |v|^2 = 2 re(tau).
void require_unitary(Precision precision, bool is_lq, const System& factors) {
  const Matrix v = is_lq ? transposed(factors.a, false) : factors.a;
  for (Index j = 0; j < factors.tau.rows(); ++j) {
    const Number tau = factors.tau(j, 0);
    const double tail = norm(v.entries().subspan(j * v.rows() + j + 1, v.rows() - j - 1));
    const double error = std::abs(std::norm(tau) * (1 + tail * tail) - 2 * tau.real());
    require(error <= rounding_in(precision, 4 + v.rows() / 16), "reflector {} is {:.3g} from unitary", j,
            error);
  }
}

void require_all_nan(const Matrix& x) {
  require(std::ranges::all_of(x.entries(), [](Number entry) { return std::isnan(entry.real()); }),
          "a failed member's result is not all NaN");
}

void require_equal(std::string_view name, const Matrix& found, const Matrix& wanted) {
  for (Index j = 0; j < wanted.columns(); ++j) {
    for (Index i = 0; i < wanted.rows(); ++i) {
      require(found(i, j) == wanted(i, j), "{}({}, {}) = ({}, {}), not ({}, {})", name, i, j,
              found(i, j).real(), found(i, j).imag(), wanted(i, j).real(), wanted(i, j).imag());
    }
  }
}

}  // namespace basalt::test::dense
