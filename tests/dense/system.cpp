#include "dense/system.hpp"

#include <algorithm>

#include "dense/lapack.hpp"

namespace basalt::test::dense {
namespace {

void round_entries(Precision precision, Matrix& matrix) {
  for (Number& entry : matrix.entries()) entry = rounded(precision, entry);
}

/// Enough to move a random matrix's spectrum well away from 0.
double shift_for(const Matrix& a) {
  return 3 * std::sqrt(static_cast<double>(std::max(a.rows(), a.columns())));
}

void replace_by_factors(const Form& form, System& system) {
  if (form.is_lu()) system.pivots = lapack::getrf(system.a);
  if (form.is_cholesky()) lapack::potrf(form.uplo, system.a);
  if (form.has_info()) return;
  const Matrix tau = lapack::factor_qr(form.is_lq(), system.a);
  system.tau = Matrix(form.is_partial ? tau.rows() / 2 : tau.rows(), 1);
  std::copy_n(tau.entries().begin(), system.tau.rows(), system.tau.entries().begin());
}

bool is_read(const Form& form, const System& system, Index i, Index j) {
  if (form.is_cholesky()) return form.holds(i, j);
  if (!form.applies_q() && !form.forms_q()) return true;
  return form.is_lq() ? j > i && i < system.tau.rows() : i > j && j < system.tau.rows();
}

Matrix right_hand_sides(Random& random, const Form& form, const Matrix& a, Index nrhs) {
  if (form.applies_q()) {
    const Index order = form.is_lq() ? a.columns() : a.rows();
    return form.side == Side::Left ? random.matrix(order, nrhs) : random.matrix(nrhs, order);
  }
  Matrix b(std::max(a.rows(), a.columns()), nrhs, not_a_number);
  for (Index j = 0; j < nrhs; ++j) {
    for (Index i = 0; i < (form.op == Op::NoTrans ? a.rows() : a.columns()); ++i) b(i, j) = random.number();
  }
  return b;
}

}  // namespace

bool identical(const System& x, const System& y) {
  return x.info == y.info && x.pivots == y.pivots && identical(x.a, y.a) && identical(x.b, y.b) &&
         identical(x.tau, y.tau) && identical(x.log_abs, y.log_abs) && identical(x.sign, y.sign);
}

Matrix random_matrix(Random& random, const Form& form, const Sizes& sizes) {
  Index m = !form.has_reflectors() && !form.is(Routine::Getrf) ? sizes.n : sizes.m;
  Index n = sizes.n;
  if (m < n && (form.forms_q() || form.is(Routine::Gels))) std::swap(m, n);
  Matrix a = form.is_lq() ? random.matrix(n, m) : random.matrix(m, n);
  for (Index j = 0; j < n && form.is_cholesky(); ++j) {
    a(j, j) = a(j, j).real() + shift_for(a);
    for (Index i = 0; i < j; ++i) a(i, j) = std::conj(a(j, i));
  }
  for (Index j = 0; j < n && form.is(Routine::Gels); ++j)
    a(j, j) += random.integer(0, 1) == 0 ? shift_for(a) : -shift_for(a);
  round_entries(random.precision(), a);
  return a;
}

System system_for(Random& random, const Form& form, const Matrix& original, Index nrhs) {
  System system{.original = original, .a = original};
  const Index steps = std::min(original.rows(), original.columns());
  if (form.is(Routine::Getrf, Routine::Gesv)) system.pivots.assign(steps, System::unset);
  if (form.factors_qr()) system.tau = Matrix(steps, 1, not_a_number);
  if (form.takes_factors()) replace_by_factors(form, system);
  for (Index j = 0; j < original.columns(); ++j) {
    for (Index i = 0; i < original.rows(); ++i) {
      if (!is_read(form, system, i, j)) system.a(i, j) = not_a_number;
    }
  }
  round_entries(random.precision(), system.a);
  round_entries(random.precision(), system.tau);
  if (form.solves() || form.applies_q()) system.b = right_hand_sides(random, form, original, nrhs);
  if (form.is(Routine::Inverse)) {
    system.log_abs = system.sign = Matrix(1, 1, not_a_number);
    if (!form.is_in_place) system.b = Matrix(steps, steps, not_a_number);
  }
  return system;
}

}  // namespace basalt::test::dense
