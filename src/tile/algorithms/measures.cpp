// Norms and determinants.
#include <basalt/tile/algorithms.hpp>

#include "core/misuse.hpp"
#include "tile/arguments.hpp"
#include "tile/cuts.hpp"
#include "tile/kernels/inner_tasks.hpp"
#include "tile/runtime/across_ranks.hpp"
#include "tile/runtime/machine.hpp"
#include "tile/tiling.hpp"

namespace basalt::tile {
namespace {

using sweep::Measure;

Matrix<double> zeros(Index count) { return temporary<double>(count, 1); }

std::future<double> deliver(const Matrix<double>& value, double factor = 1) {
  const auto promise = std::make_shared<std::promise<double>>();
  std::future<double> future = promise->get_future();
  for (int rank = 0; rank < current_machine().ranks; ++rank)
    submit<Deliver>({.rank = rank}, value, factor, promise);
  // Otherwise the caller could wait for ever.
  check_ranks_in_step();
  return future;
}

std::future<double> sum_logs_of_diagonal(const Matrix<>& a, double factor) {
  const Matrix<double> total = zeros(1);
  for (const Range& k : segments(a.rows(), {rows_of(a), columns_of(a)}))
    submit<SumLogsOfDiagonal>(a.block(k, k), total);
  return deliver(total, factor);
}

}  // namespace

std::future<double> norm(Norm kind, const Matrix<>& a) {
  if (!std::string_view("M1IF").contains(static_cast<char>(kind)))
    refuse("norm", "norm", static_cast<char>(kind), "be M, 1, I or F");
  Arguments("norm").input("a", a);
  const bool sums = kind == Norm::One || kind == Norm::Infinity;
  const Measure overall = kind == Norm::Frobenius ? Measure::Euclidean : Measure::Largest;
  // Where rows do as well as columns, it goes the way that the matrix is stored.
  const Matrix<> view = kind == Norm::Infinity || (!sums && a.window().is_transposed) ? a.transposed() : a;
  const Matrix<double> result = zeros(1);
  std::optional<Matrix<double>> totals;
  for_each_block(view, view, false, [&](Range rows, Range columns) {
    if (rows.first == 0) totals = zeros(columns.size);
    if (const auto block = counted_block(view, rows, columns))
      submit<MeasureColumns>(sums ? Measure::Sum : overall, *block, *totals);
    if (rows.end() == view.rows()) submit<MeasureColumns>(overall, *totals, result);
  });
  return deliver(result);
}

std::future<double> log_determinant(const Matrix<>& factor) {
  Arguments("log_determinant").input("factor", factor).square();
  return sum_logs_of_diagonal(factor, 2);
}

std::future<double> log_abs_determinant(const Matrix<>& factors) {
  Arguments("log_abs_determinant").input("factors", factors).general().square();
  return sum_logs_of_diagonal(factors, 1);
}

}  // namespace basalt::tile
