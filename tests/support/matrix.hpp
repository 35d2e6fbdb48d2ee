// The tests hold numbers of every precision as complex doubles, so that they are compiled only once.
#pragma once

#include <basalt/types.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace basalt::test {

using Number = std::complex<double>;
using Bytes = std::vector<std::byte>;

inline constexpr Number not_a_number{std::numeric_limits<double>::quiet_NaN(),
                                     std::numeric_limits<double>::quiet_NaN()};

/// A precision's properties, by the names of std::numeric_limits.
struct Arithmetic {
  explicit Arithmetic(Precision precision);

  bool is_complex;
  Index element_bytes;
  double epsilon;
  int digits;
  int min_exponent;
  int max_exponent;
};

/// |re| + |im|.
inline double magnitude(Number x) { return std::abs(x.real()) + std::abs(x.imag()); }

/// The nearest number of a precision.
Number rounded(Precision precision, Number x);

/// Whether two numbers have the same bits, taking all NaNs as one.
bool identical(Number x, Number y);

class Matrix {
 public:
  Matrix() = default;
  Matrix(Index rows, Index columns, Number value = 0)
      : rows_(rows), columns_(columns), entries_(static_cast<std::size_t>(rows * columns + rows), value) {}

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  Number& operator()(Index i, Index j) { return entries_[i + j * rows_]; }
  const Number& operator()(Index i, Index j) const { return entries_[i + j * rows_]; }
  [[nodiscard]] std::span<Number> entries() { return std::span(entries_).first(rows_ * columns_); }
  [[nodiscard]] std::span<const Number> entries() const {
    return std::span(entries_).first(rows_ * columns_);
  }

  /// Multiplies by 2^exponent.
  void scale(int exponent);

  /// The entries as an array of the precision's scalar type.
  [[nodiscard]] Bytes encode(Precision precision) const;
  void decode(Precision precision, std::span<const std::byte> bytes);

 private:
  Index rows_ = 0;
  Index columns_ = 0;
  /// With one column more: OpenBLAS 0.3.21's zgemv reads an entry past the end of x, which may be a row.
  std::vector<Number> entries_;
};

bool identical(const Matrix& x, const Matrix& y);

Matrix transposed(const Matrix& a, bool conjugate);

}  // namespace basalt::test
