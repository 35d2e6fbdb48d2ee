#pragma once

#include "gpu/dense/row_teams.hpp"
#include "kernels/householder.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Factors a panel whose rows past `rows` hold zeros, and writes it to `to`. Hands each reflector to
/// `finish(column, tau, v)`, where v has the thread's rows.
template <class Team, class T, int Rows, int Width, class Finish>
BASALT_DEVICE void factor_qr_panel(const Team& team, RowPanel<T, Rows, Width>& panel, int rows, int columns,
                                   const OperandView<T>& to, const Finish& finish) {
  using Panel = RowPanel<T, Rows, Width>;
  using Real = RealOf<T>;
  BASALT_NO_UNROLL
  for (int k = 0; k < columns; ++k) {
    const auto is_below = [&](int r) { return team.row(r) > k && team.row(r) < rows; };
    const auto measure = [&](Real scale) {
      Real squares = 0;
      Panel::for_each_row([&](int r) {
        squares += select(is_below(r), squared_modulus(panel.entries[r][0] * scale), Real(0));
      });
      return team.head_and_tail(panel, k, squares);
    };
    const auto measure_again = [&](Real scale) {
      team.sync();
      return measure(scale).tail;
    };
    const HeadAndTail<T> column = measure(Real(1));
    const auto reflector = Householder<T>::of(k < rows ? column.head : T(Real(1)), column.tail, measure_again,
                                              [&](bool is_unusual) { return team.in_any_lane(is_unusual); });
    std::array<T, Rows> v;
    Panel::for_each_row([&](int r) {
      const int row = team.row(r);
      const T entry = panel.entries[r][0];
      v[r] = select(is_below(r), reflector.divisor.divide(entry), T(Real(row == k && row < rows ? 1 : 0)));
      if (row < rows) to.stored(row, k) = select(row < k, entry, select(row == k, reflector.beta, v[r]));
    });
    finish(k, reflector.tau, v);

    const int live = team.has_rows() && k + 1 < columns ? columns - k : 0;
    std::array<T, Panel::chunks> folded{};
    Panel::for_each_chunk(live, 0, [&](int first) {
      std::array<T, Panel::chunk> negated{};
      BASALT_UNROLL
      for (int c = 0; c < Panel::chunk; ++c) {
        Panel::for_each_row([&](int r) {
          negated[c] = minus_product(negated[c], conjugate_if(true, v[r]), panel.entries[r][first + c]);
        });
      }
      folded[first / Panel::chunk] = sum_of_lanes<Team::lanes, Panel::chunk>(fold(negated));
    });
    panel.advance(v, live, 0,
                  Panel::by_entries(team.template totals<Panel::chunk>(
                      folded, zero<T>() - conjugate_if(true, reflector.tau))));
  }
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
