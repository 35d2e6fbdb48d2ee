// For the tests of the runtime, which need only one precision.
#pragma once

#include "tile/fixture.hpp"

namespace basalt::test {

using Doubles = tile::Matrix<double>;

struct Act {
  static constexpr const char* name = "act";
  static void cpu(tile::Worker& worker, const tile::Update<double>& /*tile*/,
                  const std::function<void(tile::Worker&)>& action) {
    action(worker);
  }
};

/// Entry (i, j) of a symmetric matrix that is well conditioned and positive definite up to order 10,000.
inline double sample_entry(Index i, Index j) {
  return i == j ? 200 : std::sin(static_cast<double>((i + 1) * (j + 1)));
}

struct Sample {
  static constexpr const char* name = "sample";
  static void cpu(tile::Worker& /*worker*/, const tile::Write<double>& a) {
    for (Index j = 0; j < a.columns(); ++j) {
      for (Index i = 0; i < a.rows(); ++i) a(i, j) = sample_entry(a.first_row() + i, a.first_column() + j);
    }
  }
};

/// Each tile is made where it belongs.
inline Doubles with_sample(const Doubles& a) {
  for (Index j = 0; j < a.tile_columns(); ++j) {
    for (Index i = 0; i < a.tile_rows(); ++i) tile::submit<Sample>(a(i, j));
  }
  return a;
}

enum class Solver : char { Cholesky, Lu, Qr };

/// Of solving with the sample in `a` for the right-hand side that makes the solution all ones.
inline double error_of_solving(Solver solver, const Doubles& a) {
  const Doubles ones(a.rows(), 1);
  const Doubles x(a.rows(), 1);
  tile::set(1, 1, ones);
  tile::gemm(1, a, ones, 0, x);
  if (solver == Solver::Cholesky) tile::posv(a.hermitian(Uplo::Lower), x);
  if (solver == Solver::Lu) tile::gesv(a, tile::Matrix<Pivot>(a.rows(), 1), x);
  if (solver == Solver::Qr) tile::gels(a, x);
  tile::add(-1, ones, 1, x);
  return tile::norm(tile::Norm::Max, x).get();
}

inline constexpr std::array all_solvers{Solver::Cholesky, Solver::Lu, Solver::Qr};

inline std::vector<double> values_of(const Doubles& a) {
  std::vector<double> values(a.rows() * a.columns());
  tile::copy(a, Doubles::wrap(values.data(), a.rows(), a.columns(), a.rows()));
  runtime().wait();
  return values;
}

template <class Action>
testing::AssertionResult is_refused(std::string_view words, const Action& action) {
  const std::string message = error_from(action).what();
  runtime().wait();
  return testing::AssertionResult(message.contains(words)) << message;
}

}  // namespace basalt::test
