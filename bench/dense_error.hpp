// Checks a dense result by its product with one vector, in time proportional to its entries.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "dense_case.hpp"

namespace basalt::bench {

using WideVector = std::vector<std::complex<double>>;

/// A member's arrays before or after a call.
struct DenseMember {
  WideVector a;
  WideVector b;
  WideVector tau;
  std::span<const Pivot> pivots;
};

/// `given.a` is A itself also where the routine takes its LU or Cholesky factors.
double dense_error(const DenseCase& dense, const DenseMember& given, const DenseMember& result);

}  // namespace basalt::bench
