#pragma once

#include <basalt/tile/view.hpp>

namespace basalt::tile {

/// The square top of a panel of reflectors, with its ones and zeros.
template <class Viewed>
Viewed top_of(const Viewed& v) {
  return v.in_rows({0, v.columns()}).triangular(Uplo::Lower, Diag::Unit);
}

/// C = (I - V T V^H) C, on blocks or on tiled matrices. `make(rows, columns)` gives room for a result, and
/// `multiply` is their gemm.
template <class Viewed, class Make, class Multiply>
void reflect(const Viewed& v, const Viewed& t, const Viewed& c, const Make& make, const Multiply& multiply) {
  const Index count = v.columns();
  const Viewed c_top = c.in_rows({0, count});
  const bool has_rest = v.rows() > count;
  const Viewed projection = make(count, c.columns());
  const Viewed weights = make(count, c.columns());
  // Across ranks, the first product puts the projection with the top of C, which then need not travel.
  multiply(1, top_of(v).adjoint(), c_top, 0, projection);
  if (has_rest) multiply(1, v.from(count, 0).adjoint(), c.from(count, 0), 1, projection);
  multiply(1, t, projection, 0, weights);
  if (has_rest) multiply(-1, v.from(count, 0), weights, 1, c.from(count, 0));
  multiply(-1, top_of(v), weights, 1, c_top);
}

}  // namespace basalt::tile
