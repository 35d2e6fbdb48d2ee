#pragma once

#include "gpu/dense/row_teams.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Factors a panel that begins on the diagonal, and writes its `rows` rows to `to`. `shared(k)` is where the
/// lanes pass column k to each other; it has room for a chunk more than the panel has rows. Returns the info.
template <int Size, class T, int Rows, int Width, class Shared>
BASALT_DEVICE Info factor_cholesky_panel(const LaneRows<Size>& team, RowPanel<T, Rows, Width>& panel,
                                         int rows, int columns, const OperandView<T>& to,
                                         const Shared& shared) {
  Info info = 0;
  BASALT_NO_UNROLL
  for (int k = 0; k < columns; ++k) {
    const auto pivot = CholeskyPivot<RealOf<T>>::of(team.from_row(real(panel.pick(k / Size, 0)), k));
    info = first_failure(info, cholesky_outcome(pivot.diagonal, k));
    T* const column = shared(k);
    std::array<T, Rows> down;
    panel.for_each_row([&](int r) {
      const int row = team.row(r);
      down[r] = select(row == k, T(pivot.diagonal), panel.entries[r][0] * pivot.reciprocal);
      column[row] = down[r];
      if (row >= k && row < rows) to.stored(row, k) = down[r];
    });
    team.sync();
    panel.advance(down, columns - k, 0,
                  panel.by_entries([&](int c) { return conjugate_if(true, column[k + c]); }));
  }
  return info;
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
