#pragma once

#include <vector>

#include "dense/form.hpp"
#include "support/random.hpp"

namespace basalt::test::dense {

/// One member of a batch: every argument of the dense routines, before or after a call. Those that a routine
/// lacks are empty.
struct System {
  static constexpr std::int32_t unset = -77;

  /// What `a` holds before the call, or holds the factors of.
  Matrix original{};
  Matrix a{};
  /// Also unmqr's C, and the result of `inverse`.
  Matrix b{};
  std::vector<Pivot> pivots{};
  Matrix tau{};
  Matrix log_abs{};
  Matrix sign{};
  Info info = unset;
  Info expected_info = 0;
};

/// Of the arguments only.
bool identical(const System& x, const System& y);

/// A is m x n, or n x m in LQ. A routine that needs a square A takes n, and one that needs a tall A sorts the
/// two.
struct Sizes {
  Index m = 0;
  Index n = 0;
  Index nrhs = 1;
};

/// A random matrix that suits the routine. That of gels has a condition number below 4.
Matrix random_matrix(Random& random, const Form& form, const Sizes& sizes);

/// The arguments of a call on `original`, with LAPACK's factors where it takes some, and NaN wherever it must
/// not read.
System system_for(Random& random, const Form& form, const Matrix& original, Index nrhs);

}  // namespace basalt::test::dense
