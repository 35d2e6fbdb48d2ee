#include "matrix.hpp"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <span>

namespace basalt::cli {
namespace {

using WideNumber = std::complex<Wide>;

Wide sum_of_squares(const auto& values) {
  Wide sum = 0;
  for (const auto& value : values) sum += std::norm(WideNumber(value));
  return sum;
}

}  // namespace

Bandwidths bandwidths(const SparseMatrix& a) {
  Bandwidths band;
  for (const Entry& entry : a.entries) {
    band.kl = std::max(band.kl, entry.row - entry.column);
    band.ku = std::max(band.ku, entry.column - entry.row);
  }
  return band;
}

DenseMatrix to_dense(const SparseMatrix& a) {
  DenseMatrix dense{a.rows, a.columns, std::vector<Number>(a.rows * a.columns)};
  for (const Entry& entry : a.entries) dense.values[entry.row + entry.column * a.rows] = entry.value;
  return dense;
}

DenseMatrix row_sums(const SparseMatrix& a) {
  std::vector<WideNumber> sums(a.rows);
  for (const Entry& entry : a.entries) sums[entry.row] += entry.value;
  return {a.rows, 1, std::vector<Number>(sums.begin(), sums.end())};
}

Wide frobenius_norm(const SparseMatrix& a) {
  Wide sum = 0;
  for (const Entry& entry : a.entries) sum += std::norm(WideNumber(entry.value));
  return std::sqrt(sum);
}

double relative_residual(const SparseMatrix& a, const DenseMatrix& x, const DenseMatrix& b) {
  if (b.values.empty()) return 0;
  Wide squares = 0;
  std::vector<WideNumber> difference;
  for (Index column = 0; column < b.columns; ++column) {
    const auto b_column = b.values.begin() + column * b.rows;
    const auto x_column = x.values.begin() + column * x.rows;
    difference.assign(b_column, b_column + b.rows);
    for (const Entry& entry : a.entries) {
      difference[entry.row] -= WideNumber(entry.value) * WideNumber(x_column[entry.column]);
    }
    squares += sum_of_squares(difference);
  }
  if (squares == 0) return 0;
  const Wide size =
      frobenius_norm(a) * std::sqrt(sum_of_squares(x.values)) + std::sqrt(sum_of_squares(b.values));
  return static_cast<double>(std::sqrt(squares) / size);
}

double cancellation(const SparseMatrix& a, const DenseMatrix& x, const DenseMatrix& b) {
  Wide most = 0;
  for (Index column = 0; column < b.columns && b.rows > 0; ++column) {
    const Wide squares = sum_of_squares(std::span(b.values).subspan(column * b.rows, b.rows));
    Wide terms = 0;
    for (const Entry& entry : a.entries)
      terms += std::norm(WideNumber(entry.value)) *
               std::norm(WideNumber(x.values[column * x.rows + entry.column]));
    if (squares > 0) most = std::max(most, terms / squares);
  }
  return static_cast<double>(std::sqrt(most));
}

int scale_into_safe_range(SparseMatrix& a, SparseMatrix& b) {
  double smallest = std::numeric_limits<double>::max();
  double largest = 0;
  for (const SparseMatrix* matrix : {&a, &b}) {
    for (const Entry& entry : matrix->entries) {
      for (const double part : {std::abs(entry.value.real()), std::abs(entry.value.imag())}) {
        if (part != 0) smallest = std::min(smallest, part);
        largest = std::max(largest, part);
      }
    }
  }
  if (largest == 0) return 0;

  // Leaves a factor of about 2^120 at each end for growth and cancellation.
  constexpr int safe_exponent = 900;
  const int least = -safe_exponent - std::ilogb(smallest);
  const int most = safe_exponent - std::ilogb(largest);
  const int exponent = least <= most ? std::clamp(0, least, most) : 0;
  if (exponent == 0) return 0;
  const double factor = std::ldexp(1.0, exponent);
  for (SparseMatrix* matrix : {&a, &b}) {
    for (Entry& entry : matrix->entries) entry.value *= factor;
  }
  return exponent;
}

}  // namespace basalt::cli
