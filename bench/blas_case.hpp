// A BLAS case with its arguments as BLAS names them, for Basalt and its peers alike.
#pragma once

#include <basalt/types.hpp>
#include <basalt/variants.hpp>

#include <optional>

#include "cases.hpp"

namespace basalt::bench {

/// A packed matrix, or a vector as one column.
struct Shape {
  Index rows = 1;
  Index columns = 1;

  [[nodiscard]] Index size() const { return rows * columns; }
};

struct BlasCase {
  static constexpr float alpha = 1.5;
  static constexpr float beta = 0.5;

  Routine routine = Routine::Gemm;
  Precision precision = Precision::D;
  Index count = 0;
  Op op = Op::NoTrans;
  Op op_b = Op::NoTrans;
  Side side = Side::Left;
  Uplo uplo = Uplo::Lower;
  Diag diag = Diag::NonUnit;
  /// The inputs in the order of BLAS's arguments, and the output. An input that the routine lacks is 1 x 1.
  Shape a{};
  Shape b{};
  Shape c{};

  /// The length of the sums in the product.
  [[nodiscard]] Index depth() const;
  [[nodiscard]] bool only_moves() const;
  /// The call as Basalt's tuning tables see it.
  [[nodiscard]] Problem problem() const;
};

/// Empty if `row` names no BLAS routine. Throws if the routine cannot take its letters or sizes.
std::optional<BlasCase> to_blas_case(const Case& row);

}  // namespace basalt::bench
