// Members that fail: they say so, and touch nothing else.
#include <algorithm>
#include <limits>

#include "dense/fixture.hpp"

namespace basalt::test::dense {
namespace {

bool is_lu(const Form& form) { return form.is_lu(); }

class FailureTest : public DenseTest {
 protected:
  /// Runs a member that must end with `info` between regular ones.
  void check_failure(const Case& call, System failing, Index info) {
    Job job = random_job(call, 1);
    failing.expected_info = static_cast<Info>(info);
    job.members.push_back(std::move(failing));
    job.count = is_slow() && call.sizes.n > 16 ? 2 : 5;
    job.wants_info = !call.form.is(Routine::Getrs, Routine::Potrs) || random().integer(0, 2) > 0;
    check(job);
  }

  void check_failure(const Case& call, const Matrix& original, Index info) {
    check_failure(call, system_for(random(), call.form, original, call.sizes.nrhs), info);
  }

  /// The first, the last or one between.
  Index some_step(Index n) { return random().pick(std::array{Index{0}, random().integer(1, n - 2), n - 1}); }
};

BASALT_SUITE(DenseFailures, FailureTest, "");

TEST_P(DenseFailures, EqualEntries) {
  for (const Case& call : cases({{3, 3, 2}}, 1, is_lu)) check_failure(call, Matrix(3, 3, 0.5), 2);
}

TEST_P(DenseFailures, InfoNamesTheFirstOfTwoZeroColumns) {
  for (const Case& call : typical_cases(is_lu)) {
    Matrix a = random_matrix(random(), call.form, call.sizes);
    const Index first = some_step(a.columns());
    const Index second = random().integer(first, a.columns() - 1);
    for (Index i = 0; i < a.rows(); ++i) a(i, first) = a(i, second) = 0;
    check_failure(call, a, first + 1);
  }
}

TEST_P(DenseFailures, SubnormalSingularMatrixWhateverTheCount) {
  Matrix a(2, 2);
  a(0, 0) = a(0, 1) = rounded(precision(), std::ldexp(1.1, Arithmetic(precision()).min_exponent - 8));
  for (const Index count : {1, 8, 9, is_slow() ? 40 : 1000}) {
    for (const Routine routine : {Routine::Getrf, Routine::Gesv}) {
      check({{routine}, {system_for(random(), {routine}, a, 1)}, count},
            [&](const System& /*given*/, const System& result) {
              require(result.info == 2 && result.pivots == std::vector{1, 2}, "info = {}", result.info);
              require_equal("LU", result.a, a);
            });
    }
  }
}

TEST_P(DenseFailures, PivotsStayInRangeAmongNansAndInfinities) {
  const auto searches = [](const Form& form) {
    return form.is(Routine::Getrf, Routine::Gesv, Routine::Inverse);
  };
  std::vector<Case> calls = typical_cases(searches);
  calls.push_back({{Routine::Getrf}, {8, 8}});
  for (const Case& call : calls) {
    Job job = random_job(call, 3);
    job.placement = {"guarded", Layout::Strided, 64};
    std::ranges::fill(job.members[0].a.entries(), not_a_number);
    for (Number& entry : job.members[1].a.entries()) {
      if (random().integer(0, 2 * call.sizes.n) == 0) entry = not_a_number;
    }
    for (Number& entry : job.members[2].a.entries()) {
      if (random().integer(0, 5) == 0) entry = std::numeric_limits<double>::infinity();
    }
    check(job, [&](const System& given, const System& result) {
      require_pivots_in_range(result);
      if (identical(given.a, job.members[0].a)) require_all_nan(call.form.is_in_place ? result.a : result.b);
    });
  }
}

TEST_P(DenseFailures, BadPivotsAreReportedAndNotFollowed) {
  using Limits = std::numeric_limits<Pivot>;
  for (const Case& call :
       typical_cases([](const Form& form) { return form.is_lu() && form.takes_factors(); })) {
    const auto n = static_cast<Pivot>(call.sizes.n);
    Job job = random_job(call, 1);
    for (const auto& [step, pivot] :
         {std::pair(0, 0), {n / 2, n / 2}, {n / 2, Limits::max()}, {n - 1, Limits::min()}, {n - 1, n + 1}}) {
      if (is_slow() && n > 16 && pivot != n + 1) continue;
      System& bad = job.members.emplace_back(job.members.front());
      bad.pivots[step] = pivot;
      bad.expected_info = bad_pivots;
    }
    job.members.back().a(0, 0) = 0;  // Bad pivots come before a zero on the diagonal.
    job.count = std::ssize(job.members);
    check(job);
  }
}

TEST_P(DenseFailures, CholeskyNamesTheFirstMinorThatIsNotPositive) {
  for (const Case& call : typical_cases([](const Form& form) { return form.is_cholesky(); })) {
    System system = random_system(call);
    const Index step = some_step(call.sizes.n);
    system.a(call.sizes.n - 1, call.sizes.n - 1) = -1;
    system.a(step, step) = random().pick(std::array{Number(0), Number(-2), Number(not_a_number.real())});
    check_failure(call, system, step + 1);
  }
}

TEST_P(DenseFailures, ASolveWithAFailedCholeskyFactorGivesNan) {
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    for (const double last : {1.0, not_a_number.real()}) {
      Matrix a(2, 2, 2);
      a(0, 0) = 1;
      a(1, 1) = last;
      const Form potrf{.routine = Routine::Potrf, .uplo = uplo};
      const Case potrs{{.routine = Routine::Potrs, .uplo = uplo}, {2, 2}};
      System factored = random_system(potrs);
      check({potrf, {system_for(random(), potrf, a, 0)}}, [&](const System& /*given*/, const System& result) {
        require(result.info == 2, "info = {}", result.info);
        factored.a = result.a;
      });
      check_failure(potrs, factored, 2);
    }
  }
}

TEST_P(DenseFailures, LeastSquaresNamesTheFirstDependentColumn) {
  for (const Case& call : typical_cases([](const Form& form) { return form.is(Routine::Gels); })) {
    Matrix a = random_matrix(random(), {Routine::Gels}, call.sizes);
    const Index step = some_step(a.columns());
    const Number weight = random().number();
    for (Index i = 0; i < a.rows(); ++i)
      a(i, step) = step == 0 ? 0 : rounded(precision(), 1000.0 * (a(i, 0) + weight * a(i, step / 2) / 2.0));
    check_failure(call, call.form.is_wide ? transposed(a, false) : a, step + 1);
  }
}

// Each diagonal entry is as large as any in its column, yet the condition number doubles with every column.
TEST_P(DenseFailures, LeastSquaresSeesDependenceThatTheDiagonalHides) {
  const Index n = Arithmetic(precision()).digits + 4;
  Matrix a = identity(n, n);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < j; ++i) a(i, j) = -1;
  }
  check({{Routine::Gels}, {system_for(random(), {Routine::Gels}, a, 1)}},
        [&](const System& /*given*/, const System& result) {
          require(result.info > n / 3, "info = {}", result.info);
          require_all_nan(result.b);
        });
}

}  // namespace
}  // namespace basalt::test::dense
