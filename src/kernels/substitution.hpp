// One right-hand side through a triangular band matrix in place, for any team.
#pragma once

#include <algorithm>

#include "kernels/blas_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// A lower triangular system L x = x. Read from its end, the solve with the adjoint is one too.
template <class V>
struct Substitution {
  OperandView<V> l;
  V* first;
  Index step;

  /// The solve with `lower`, or with its transpose.
  static BASALT_INLINE Substitution with(const OperandView<V>& lower, bool transposes, V* x, Index n) {
    if (!transposes) return {lower, x, 1};
    return {lower.transposed().reversed(n), x + n - 1, -1};
  }

  [[nodiscard]] BASALT_INLINE V& x(Index i) const { return first[i * step]; }

  template <class Team, class Divide>
  BASALT_INLINE void run(const Team& team, Index n, Index kd, const Divide& divide) const {
    for (Index j = 0; j < n; ++j) {
      const V known = divide(x(j), l(j, j));
      team.sync();
      if (team.rank() == 0) x(j) = known;
      BASALT_NO_UNROLL
      for (Index i = j + 1 + team.rank(); i <= std::min(j + kd, n - 1); i += team.size())
        x(i) = minus_product(x(i), l(i, j), known);
      team.sync();
    }
  }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
