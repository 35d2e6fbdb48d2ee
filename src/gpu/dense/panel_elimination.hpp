// Gaussian elimination of a RowPanel. Rows stay in their threads, and only note where LAPACK would have them.
#pragma once

#include <optional>

#include "gpu/dense/row_teams.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

template <class T, int Rows, int Width>
class PanelElimination {
  using Panel = RowPanel<T, Rows, Width>;

 public:
  /// Where each row lies after the swaps so far.
  std::array<int, Rows> position;
  /// Where it lay when it became a pivot row.
  std::array<int, Rows> swapped_from{};
  /// The first step with a zero pivot, from 1.
  Info info = 0;

  /// `lower` counts the subdiagonals of a band. Pivots stay within them even if a NaN has spread beyond.
  template <class Team>
  BASALT_DEVICE PanelElimination(const Team& team, int rows, std::optional<int> lower = {})
      : rows_(rows), lower_(lower) {
    Panel::for_each_row([&](int r) { position[r] = team.row(r); });
  }

  /// Hands each entry of L and U to `finish(r, column, entry)`.
  template <class Team, class Finish>
  BASALT_DEVICE void factor(const Team& team, Panel& panel, int columns, const Finish& finish) {
    for_each_step<Team>(columns, [&](int k) {
      const Choice choice = choose(team, panel, k);
      const int live = team.has_rows() && k < rows_ ? columns - k : 0;
      const auto pivot_row = team.pivot_row(panel, choice.r, choice.pivot, live, 0);
      if (!team.has_rows()) return;
      std::array<T, Rows> multipliers;
      Panel::for_each_row([&](int r) {
        const bool is_below = position[r] > k;
        multipliers[r] = select(is_below, choice.pivot.chosen.divisor.divide(panel.entries[r][0]), zero<T>());
        finish(r, k, select(is_below, multipliers[r], panel.entries[r][0]));
      });
      panel.advance(multipliers, is_unrolled<Team> ? Width - k : columns - k, 0, pivot_row);
    });
  }

  /// Gauss-Jordan steps on the diagonal from row `first` on. They leave, in the panel's last `columns`
  /// columns, those of the matrix that does the same steps. The pivots go into `determinant`, if there is
  /// one.
  template <class Team>
  BASALT_DEVICE void invert(const Team& team, Panel& panel, int first, int columns,
                            Determinant<T>* determinant) {
    std::array<T, Rows> pivots;
    Panel::for_each_row([&](int r) { pivots[r] = T(RealOf<T>(1)); });
    BASALT_NO_UNROLL
    for (int k = 0; k < columns; ++k) {
      const Choice choice = choose(team, panel, first + k);
      const auto pivot_row = team.pivot_row(panel, choice.r, choice.pivot, columns - k, k);
      std::array<T, Rows> multipliers;
      Panel::for_each_row([&](int r) {
        const bool is_pivot = position[r] == first + k;
        pivots[r] = select(is_pivot, panel.entries[r][0], pivots[r]);
        multipliers[r] = select(is_pivot, zero<T>(), choice.pivot.chosen.divisor.divide(panel.entries[r][0]));
      });
      panel.advance(multipliers, columns - k, k, pivot_row);
      Panel::for_each_row([&](int r) {
        panel.entries[r][Width - 1] = zero<T>() - multipliers[r];
        if (position[r] != first + k) return;
        // Dividing the row only at the end would let its later multipliers overflow.
        const T reciprocal = choice.pivot.chosen.divisor.divide(T(RealOf<T>(1)));
        Panel::for_each_column(columns - k - 1, k + 1,
                               [&](int c) { panel.entries[r][c] = panel.entries[r][c] * reciprocal; });
        panel.entries[r][Width - 1] = reciprocal;
      });
    }
    Panel::for_each_row([&](int r) {
      if (determinant != nullptr && position[r] >= first && position[r] < std::min(first + columns, rows_))
        determinant->multiply(pivots[r], swapped_from[r] != position[r]);
    });
  }

 private:
  struct Choice {
    TeamPivot<T> pivot;
    /// The thread's row with the best candidate.
    int r;
  };

  /// The smallest real members are bound by instructions, and unrolled steps drop those of dead columns.
  template <class Team>
  static constexpr bool is_unrolled = Team::lanes <= 16 && Width <= 16 && !is_complex<T>;

  template <class Team, class Step>
  static BASALT_DEVICE void for_each_step(int steps, const Step& step) {
    if constexpr (is_unrolled<Team>) {
      BASALT_UNROLL
      for (int k = 0; k < Width; ++k) {
        if (k == steps) return;
        step(k);
      }
    } else {
      BASALT_NO_UNROLL
      for (int k = 0; k < steps; ++k) step(k);
    }
  }

  template <class Team>
  BASALT_DEVICE Choice choose(const Team& team, const Panel& panel, int diagonal) {
    using Search = PivotSearch<T>;
    const int end = lower_ ? std::min(rows_, diagonal + *lower_ + 1) : rows_;
    Candidate<T> own{};
    int own_r = 0;
    Panel::for_each_row([&](int r) {
      const Candidate<T> other{panel.entries[r][0], position[r],
                               position[r] >= diagonal && position[r] < end};
      const bool wins = Search::beats({other.value, other.order}, {own.value, own.order});
      const bool leads = r == 0 || select(own.exists, select(other.exists, wins, false), other.exists);
      own = {select(leads, other.value, own.value), select(leads, other.order, own.order),
             own.exists || other.exists};
      own_r = select(leads, r, own_r);
    });
    const TeamPivot<T> pivot = team.choose(own);
    if (diagonal < rows_) {
      if (pivot.chosen.is_zero && info == 0) info = diagonal + 1;
      Panel::for_each_row([&](int r) {
        const bool is_pivot = pivot.is_own && r == own_r;
        swapped_from[r] = select(is_pivot, position[r], swapped_from[r]);
        position[r] = select(is_pivot, diagonal, select(position[r] == diagonal, pivot.order, position[r]));
      });
    }
    return {pivot, own_r};
  }

  int rows_;
  std::optional<int> lower_;
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
