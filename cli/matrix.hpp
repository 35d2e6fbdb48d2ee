// The program's matrices on the host, and measures of them that neither overflow nor underflow.
#pragma once

#include <basalt/types.hpp>

#include <cmath>
#include <complex>
#include <limits>
#include <vector>

namespace basalt::cli {

/// Real values too are held as complex ones; only the solver works in the narrower type.
using Number = std::complex<double>;

/// Holds any sum of products of a few doubles, so norms need no scaling.
using Wide = long double;
static_assert(std::numeric_limits<Wide>::max_exponent >= 8 * std::numeric_limits<double>::max_exponent);

inline bool is_finite(Number value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }

struct Entry {
  /// From 0, like `column`.
  Index row = 0;
  Index column = 0;
  Number value;
  /// Where the file has it, for messages.
  Index line = 0;
};

/// The nonzero values of a matrix, each once, in no particular order.
struct SparseMatrix {
  Index rows = 0;
  Index columns = 0;
  std::vector<Entry> entries;
};

/// Column-major, without padding.
struct DenseMatrix {
  Index rows = 0;
  Index columns = 0;
  std::vector<Number> values;
};

struct Bandwidths {
  Index kl = 0;
  Index ku = 0;
};

Bandwidths bandwidths(const SparseMatrix& a);

DenseMatrix to_dense(const SparseMatrix& a);

/// A times a column of ones.
DenseMatrix row_sums(const SparseMatrix& a);

Wide frobenius_norm(const SparseMatrix& a);

/// ‖AX − B‖ / (‖A‖‖X‖ + ‖B‖) in the Frobenius norm; 0 if AX = B.
double relative_residual(const SparseMatrix& a, const DenseMatrix& x, const DenseMatrix& b);

/// The norm of all terms of the sums in A x over that of b, for the column where that is largest. It is a
/// lower bound of A's condition number, however the unknowns are scaled.
double cancellation(const SparseMatrix& a, const DenseMatrix& x, const DenseMatrix& b);

/// Multiplies both by the power of two nearest to 1 that keeps their values well away from overflow and
/// underflow, if there is one, and returns its exponent. This is exact and leaves the solution as it is.
int scale_into_safe_range(SparseMatrix& a, SparseMatrix& b);

}  // namespace basalt::cli
