// Ties, extreme scales and bad conditioning.
#include <algorithm>
#include <numeric>

#include "dense/fixture.hpp"
#include "dense/lapack.hpp"
#include "support/flush_to_zero.hpp"

namespace basalt::test::dense {
namespace {

Number scaled(Number x, int exponent) {
  return {std::ldexp(x.real(), exponent), std::ldexp(x.imag(), exponent)};
}

/// Multiplies by 2^exponent what grows with A among its factors.
void scale_factors(const Form& form, Matrix& factors, int exponent) {
  for (Index j = 0; j < factors.columns(); ++j) {
    for (Index i = 0; i < factors.rows(); ++i) {
      const bool is_lq = form.is(Routine::Gels) ? factors.rows() < factors.columns() : form.is_lq();
      if (form.is_cholesky()) {
        factors(i, j) = scaled(factors(i, j), exponent / 2);
      } else if (is_lq ? i >= j : i <= j) {
        factors(i, j) = scaled(factors(i, j), exponent);
      }
    }
  }
}

class ValueTest : public DenseTest {
 protected:
  std::vector<Index> shuffled(Index n) {
    std::vector<Index> order(n);
    std::iota(order.begin(), order.end(), 0);
    for (Index i = 1; i < n; ++i) std::swap(order[i], order[random().integer(0, i)]);
    return order;
  }

  /// Runs of ones, with rows and columns shuffled and multiplied by units. All its minors are units or 0, so
  /// elimination is exact and nearly every pivot is tied.
  Matrix totally_unimodular(Index m, Index n) {
    const std::vector<Index> rows = shuffled(m);
    const std::vector<Index> columns = shuffled(n);
    std::vector<Number> row_units(m);
    std::ranges::generate(row_units, [&] { return random().unit(); });
    Matrix a(m, n);
    for (Index j = 0; j < n; ++j) {
      const Number unit = random().unit();
      const Index last = m - 1 - j % m;
      for (Index i = random().integer(0, last); i <= last; ++i) a(rows[i], columns[j]) = unit * row_units[i];
    }
    return a;
  }

  /// Its singular values fall evenly, on a logarithmic scale, from 1 to 1 / condition.
  Matrix conditioned(Index m, Index n, double condition) {
    Matrix a(m, n);
    for (Index j = 0; j < n; ++j)
      a(j, j) = std::pow(condition, -static_cast<double>(j) / static_cast<double>(n - 1));
    for (const Side side : {Side::Left, Side::Right}) {
      Matrix reflectors = random().matrix(side == Side::Left ? m : n, n);
      const Matrix tau = lapack::factor_qr(false, reflectors);
      a = lapack::apply_q(false, side, Op::NoTrans, reflectors, tau, a);
    }
    for (Number& entry : a.entries()) entry = rounded(precision(), entry);
    return a;
  }

  /// With A and B multiplied by 2^exponent, the results must be right once that is undone.
  void check_scaled(const Case& call, int exponent) {
    const Form& form = call.form;
    System unscaled = random_system(call);
    System system = unscaled;
    if (form.takes_factors()) {
      scale_factors(form, system.a, exponent);
    } else {
      system.a.scale(exponent);
    }
    system.b.scale(exponent);
    check({form, {system}}, [&](const System& /*given*/, System result) {
      scale_factors(form, result.a, -exponent);
      require_right(precision(), form, unscaled, result);
    });
  }

  /// s [[2, 1], [1, 2]] x = s [3, 3], where s is subnormal.
  Job subnormal_job(const Form& form) {
    Matrix a(2, 2, 1);
    a(0, 0) = a(1, 1) = 2;
    System system = system_for(random(), form, a, 1);
    system.b = Matrix(2, 1, 3);
    system.b.scale(subnormal_exponent());
    if (form.takes_factors()) {
      scale_factors(form, system.a, subnormal_exponent());
    } else {
      system.a.scale(subnormal_exponent());
    }
    return {form, {system}, 9};
  }

  /// Subnormal numbers have lost some bits.
  static void require_ones(const System& /*given*/, const System& result) {
    require(result.info == 0, "info = {}", result.info);
    for (const Number x : result.b.entries())
      require(std::abs(x - 1.0) <= 1024 * Arithmetic(precision()).epsilon, "x = {}", x.real());
  }

  /// Even, for the sake of Cholesky.
  static int subnormal_exponent() { return Arithmetic(precision()).min_exponent - 9; }
};

BASALT_SUITE(DenseValues, ValueTest, "");
BASALT_SUITE(DenseHostValues, ValueTest, "cpu");

bool solves(const Form& form) { return form.solves(); }

TEST_P(DenseValues, TiedPivotsAreLapacks) {
  std::vector<Sizes> all_sizes{{4, 4}, {8, 8}, {15, 15}, {9, 14}, {30, 30}, {40, 20}};
  if (!is_slow()) all_sizes.insert(all_sizes.end(), {{60, 60}, {100, 100}});
  if (is_on_gpu()) all_sizes.insert(all_sizes.end(), {{128, 128}, {200, 200}, {1100, 20}});
  for (Index number = 0; const Sizes& sizes : all_sizes) {
    for (const Form form : {Form{Routine::Getrf}, Form{Routine::Gesv}}) {
      if (form.solves() && sizes.m != sizes.n) continue;
      if (is_slow() && !takes(number++, 2)) continue;
      Matrix factors = totally_unimodular(sizes.m, sizes.n);
      const System system = system_for(random(), form, factors, 1);
      const std::vector<Pivot> pivots = lapack::getrf(factors);
      check({form, {system}}, [&](const System& /*given*/, const System& result) {
        require(result.pivots == pivots, "the pivots are not LAPACK's");
        require_equal("LU", result.a, factors);
      });
    }
  }
}

TEST_P(DenseValues, ATinyPivotIsStillSwapped) {
  const double tiny = std::ldexp(1.5, Arithmetic(precision()).min_exponent + 3);
  Matrix a(2, 2);
  a(0, 1) = a(1, 0) = tiny;
  Matrix factors(2, 2);
  factors(0, 0) = factors(1, 1) = tiny;
  check({{Routine::Getrf}, {system_for(random(), {Routine::Getrf}, a, 0)}},
        [&](const System& /*given*/, const System& result) {
          require(result.info == 0 && result.pivots == std::vector{2, 2}, "the rows were not swapped");
          require_equal("LU", result.a, factors);
        });
}

TEST_P(DenseValues, SubnormalPivots) {
  for (const Case& call : cases({{2, 2}}, 1, solves)) check(subnormal_job(call.form), require_ones);
}

#ifdef __SSE__
TEST_P(DenseHostValues, SubnormalPivotsWhileTheCallerFlushesToZero) {
  for (const Case& call : cases({{2, 2}}, 1, solves)) {
    const Job job = subnormal_job(call.form);
    DeviceJob on_device(queue(), precision(), job);
    for_each_variant(on_device.arguments().problem(), call.form.describe(), [&](const Queue& queue) {
      on_device.upload();
      while_flushing_to_zero([&] { on_device.arguments().call(queue); });
      require_ones(job.members[0], on_device.download()[0]);
    });
  }
}
#endif

TEST_P(DenseValues, NearOverflowAndUnderflow) {
  const Arithmetic arithmetic(precision());
  const auto scales = [](const Form& form) {
    return !form.inverts() && !form.applies_q() && !form.forms_q();
  };
  for (Index turn = 0; const Case& call : typical_cases(scales)) {
    // Room for the growth of A's entries and for X, or for the smallest entries to keep most of their bits.
    const int high = arithmetic.max_exponent - (call.form.is_lu() && call.form.solves() ? 28 : 8);
    const int low = arithmetic.min_exponent + 7;
    if (call.form.factors_qr() || turn % 2 == 0) check_scaled(call, high);
    if (call.form.factors_qr() || turn % 2 == 1) check_scaled(call, low);
    ++turn;
  }
}

TEST_P(DenseValues, DeterminantsFarOutOfRange) {
  const Arithmetic arithmetic(precision());
  for (const Case& call : typical_cases([](const Form& form) { return form.is(Routine::Inverse); })) {
    const int exponent = call.form.is_in_place ? arithmetic.max_exponent - 30 : arithmetic.min_exponent + 30;
    const System unscaled = random_system(call);
    System system = unscaled;
    system.a.scale(exponent);
    Matrix factors = unscaled.a;
    lapack::getrf(factors);
    double log_abs = 0;
    for (Index j = 0; j < factors.rows(); ++j)
      log_abs += std::log(std::abs(factors(j, j))) + exponent * std::log(2.0);
    check({call.form, {system}}, [&](const System& /*given*/, System result) {
      require(std::abs(result.log_abs(0, 0) / log_abs - 1.0) < 30 * arithmetic.epsilon,
              "log|det| = {}, not {}", result.log_abs(0, 0).real(), log_abs);
      result.log_abs = Matrix();
      (call.form.is_in_place ? result.a : result.b).scale(exponent);
      require_right(precision(), call.form, unscaled, result);
    });
  }
}

TEST_P(DenseValues, InverseOfRowsThatDifferByMoreThanTheRange) {
  const double s = std::ldexp(1.0, Arithmetic(precision()).max_exponent * 3 / 4);
  for (const Index n : {2, 20, 40}) {
    Matrix a(n, n);
    for (Index j = 0; j < n; ++j) a(j, j) = 1;
    Matrix inverse = a;
    a(0, 0) = a(0, 1) = inverse(1, 1) = s;
    a(1, 1) = inverse(0, 0) = 1 / s;
    inverse(0, 1) = -s;
    const Form form{Routine::Inverse};
    check({form, {system_for(random(), form, a, 0)}}, [&](const System& /*given*/, const System& result) {
      require_equal("the inverse", result.b, inverse);
    });
  }
}

TEST_P(DenseValues, QIsUnitaryForSubnormalEntries) {
  for (const Case& call : typical_cases([](const Form& form) { return form.factors_qr(); })) {
    Job job = random_job(call, 1);
    job.members[0].a.scale(subnormal_exponent() - 6);
    check(job, [&](const System& /*given*/, const System& result) {
      require_unitary(precision(), call.form.is_lq(), result);
    });
  }
}

TEST_P(DenseValues, QrOfIllConditionedAndSparseMatrices) {
  for (const Case& call : typical_cases([](const Form& form) { return form.factors_qr(); })) {
    const auto [m, n, nrhs] = call.sizes;
    Matrix with_gaps = random().matrix(m, n);
    for (Index i = 0; i < m; ++i) {
      with_gaps(i, n / 2) = 0;
      with_gaps(i, 0) = i == 0 ? 1 : 0;
    }
    Job job{call.form, {}, 2};
    for (const Matrix& a : {conditioned(m, n, 1e15), with_gaps})
      job.members.push_back(system_for(random(), call.form, call.form.is_lq() ? transposed(a, false) : a, 0));
    check(job);
  }
}

TEST_P(DenseValues, QrOfTallMatricesWhoseColumnsCancel) {
  const Index m = is_on_gpu() ? 3000 : 300;
  const Index n = is_slow() ? 7 : 32;
  const auto with_entries = [&](const auto& entry) {
    Matrix a = random().matrix(m, n);
    for (Index j = n - 1; j >= 0; --j) {
      for (Index i = 0; i < m; ++i) a(i, j) = rounded(precision(), entry(a, i, j));
    }
    return a;
  };
  const double tiny = std::sqrt(Arithmetic(precision()).epsilon) / 8;
  const int far = Arithmetic(precision()).max_exponent * 3 / 4;
  const std::vector<Matrix> matrices{
      conditioned(m, n, 1e15), conditioned(m, n, 30),
      with_entries([](const Matrix& a, Index i, Index j) { return a(i, j) + 3.0; }),
      with_entries([](const Matrix& a, Index i, Index j) { return a(i, j / 2); }),
      // Below the diagonal, next to nothing is left of a column once the first is taken out.
      with_entries([&](const Matrix& a, Index i, Index j) {
        return j == 0 ? a(i, 0) : a(i, 0) + (i == j ? 64.0 : a(i, j) * tiny);
      }),
      with_entries(
          [&](const Matrix& a, Index i, Index j) { return scaled(a(i, j), j % 3 == 1 ? -far : 0); })};
  for (Index number = 0; const Matrix& a : matrices) {
    const Form form{number % 2 == 0 ? Routine::Geqrf : Routine::Gelqf};
    if (takes(number++, is_slow() ? 2 : 1))
      check({form, {system_for(random(), form, form.is_lq() ? transposed(a, false) : a, 0)}});
  }
}

TEST_P(DenseValues, ReflectorsThatAreTheIdentity) {
  for (const Case& call :
       typical_cases([](const Form& form) { return form.applies_q() || form.forms_q(); })) {
    Job job = random_job(call, 1);
    Matrix& tau = job.members[0].tau;
    tau(0, 0) = tau(tau.rows() / 2, 0) = 0;
    check(job);
  }
}

TEST_P(DenseValues, LeastSquaresIgnoresTheScalesOfColumns) {
  const int range = Arithmetic(precision()).max_exponent * 3 / 4;
  for (const Case& call : typical_cases([](const Form& form) { return form.is(Routine::Gels); })) {
    const System unscaled = random_system(call);
    std::vector<int> exponents(call.sizes.n);
    std::ranges::generate(exponents, [&] { return random().integer(-range, range); });
    // A column's scale passes to its unknown, or with least norm comes from its equation.
    const bool has_least_norm = (call.form.op != Op::NoTrans) != call.form.is_wide;
    const auto rescale = [&](System& system, bool is_result) {
      for (Index j = 0; j < call.sizes.n; ++j) {
        for (Index i = 0; i < (is_result ? j + 1 : call.sizes.m); ++i) {
          Number& entry = call.form.is_wide ? system.a(j, i) : system.a(i, j);
          entry = scaled(entry, is_result ? -exponents[j] : exponents[j]);
        }
        for (Index c = 0; c < call.sizes.nrhs && is_result != has_least_norm; ++c)
          system.b(j, c) = scaled(system.b(j, c), exponents[j]);
      }
    };
    System system = unscaled;
    rescale(system, false);
    check({call.form, {system}}, [&](const System& /*given*/, System result) {
      rescale(result, true);
      require_right(precision(), call.form, unscaled, result);
    });
  }
}

TEST_P(DenseValues, LeastSquaresHoldsWhereNormsOverflow) {
  const int top = Arithmetic(precision()).max_exponent - 1;
  for (const Case& call : typical_cases([](const Form& form) { return form.is(Routine::Gels); })) {
    const Index unknowns = (call.form.op != Op::NoTrans) != call.form.is_wide ? call.sizes.m : call.sizes.n;
    for (const auto& [of_a, of_b] : {std::pair(top, top), {top, top / 2}, {top / 2, top}}) {
      System system = random_system(call);
      for (Matrix* matrix : {&system.a, &system.b}) {
        double largest = 0;
        for (const Number entry : matrix->entries()) largest = std::fmax(largest, std::abs(entry));
        matrix->scale(-std::ilogb(largest));
      }
      Matrix x = system.b;
      Matrix factors = system.a;
      lapack::gels(call.form.op, factors, x);
      system.a.scale(of_a);
      system.b.scale(of_b);
      check({call.form, {system}}, [&](const System& /*given*/, const System& result) {
        require(result.info == 0, "info = {}", result.info);
        double error = 0;
        double size = 0;
        for (Index c = 0; c < call.sizes.nrhs; ++c) {
          for (Index i = 0; i < unknowns; ++i) {
            error += std::abs(scaled(result.b(i, c), of_a - of_b) - x(i, c));
            size += std::abs(x(i, c));
          }
        }
        require(error <= 1e3 * Arithmetic(precision()).epsilon * size, "the error is {} of {}", error, size);
      });
    }
  }
}

TEST_P(DenseValues, LeastSquaresScalesOnlyTheColumnsThatNeedIt) {
  const Arithmetic arithmetic(precision());
  const double huge = std::ldexp(1.0, arithmetic.max_exponent - 1);
  const double tiny = rounded(precision(), std::ldexp(1.2345678, arithmetic.min_exponent + 2)).real();
  for (const Op op : {Op::NoTrans, Op::ConjTrans}) {
    Matrix a(2, 2);
    a(0, 0) = huge;
    a(1, 1) = 0.25;
    const Form form{.routine = Routine::Gels, .op = op};
    System system = system_for(random(), form, a, 2);
    std::ranges::copy(std::array{huge, huge / 8, 0.0, tiny}, system.b.entries().begin());
    check({form, {system}}, [&](const System& /*given*/, const System& result) {
      require(std::ranges::equal(result.b.entries(), std::array<Number, 4>{1, huge / 2, 0, 4 * tiny}),
              "X is not exact");
      require(std::abs(result.a(0, 0)) == huge, "R(0, 0) = {}", result.a(0, 0).real());
    });
  }
}

TEST_P(DenseValues, LeastSquaresSolvesWhatIsMerelyIllConditioned) {
  const double epsilon = Arithmetic(precision()).epsilon;
  const double condition = 1e-4 / epsilon;
  const Matrix a = conditioned(12, 6, condition);
  System system = system_for(random(), {Routine::Gels}, a, 1);
  system.b = lapack::product(a, Matrix(6, 1, 1));
  check({{Routine::Gels}, {system}}, [&](const System& /*given*/, const System& result) {
    require(result.info == 0, "info = {}", result.info);
    for (Index i = 0; i < 6; ++i)
      require(std::abs(result.b(i, 0) - 1.0) < 10 * condition * epsilon, "x[{}] = {}", i,
              result.b(i, 0).real());
  });
}

}  // namespace
}  // namespace basalt::test::dense
