// The steps of band LU and its solves on a window that stays in registers, for narrow bands. One thread
// runs them, on scalars or on packs. Widths are size classes: the caller feeds zeros for entries that the
// real band or the matrix lacks, and drops the results there.
#pragma once

#include <array>

#include "kernels/divisor.hpp"
#include "kernels/pivoting.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class V, int Size>
using Registers = std::array<V, static_cast<std::size_t>(Size)>;

/// `Size` consecutive entries of a column, sliding along it by an entry a step.
template <class V, int Size>
struct Slider {
  Registers<V, Size> entries;

  BASALT_INLINE Slider() {
    BASALT_UNROLL
    for (int i = 0; i < Size; ++i) entries[i] = zero<V>();
  }

  /// Appends `incoming`, swaps the entries at 0 and at `offset`, and takes off the first.
  BASALT_INLINE V slide(V incoming, CountOf<V> offset) {
    const V top = entries[0];
    V leaving = top;
    BASALT_UNROLL
    for (int i = 1; i <= Size; ++i) {
      const V entry = i < Size ? entries[i % Size] : incoming;
      const auto swapped = offset == CountOf<V>(i);
      leaving = select(swapped, entry, leaving);
      entries[i - 1] = select(swapped, top, entry);
    }
    return leaving;
  }

  BASALT_INLINE V slide(V incoming) {
    const V leaving = entries[0];
    BASALT_UNROLL
    for (int i = 1; i < Size; ++i) entries[i - 1] = entries[i];
    entries[Size - 1] = incoming;
    return leaving;
  }

  /// Column j of L: takes b(j + Size), gives y(j). `offset` is the pivot's row less j.
  BASALT_INLINE V lower_step(V incoming, CountOf<V> offset, const Registers<V, Size>& multipliers) {
    return subtract(multipliers, slide(incoming, offset));
  }

  /// Column j of U, from the last: takes y(j - Size), gives x(j). `above[d]` is U(j - 1 - d, j).
  BASALT_INLINE V upper_step(V incoming, const Divisor<V>& diagonal, const Registers<V, Size>& above) {
    return subtract(above, diagonal.divide(slide(incoming)));
  }

  /// Row j of U transposed: takes b(j), gives y(j).
  BASALT_INLINE V transposed_upper_step(V incoming, const Divisor<V>& diagonal,
                                        const Registers<V, Size>& above) {
    const V solved = diagonal.divide(minus_dot(incoming, above));
    slide_back(solved, CountOf<V>(0));
    return solved;
  }

  /// Row j of L transposed, from the last: takes y(j), gives x(j + Size).
  BASALT_INLINE V transposed_lower_step(V incoming, CountOf<V> offset,
                                        const Registers<V, Size>& multipliers) {
    return slide_back(minus_dot(incoming, multipliers), offset);
  }

 private:
  /// Prepends `incoming`, swaps the entries at 0 and at `offset`, and takes off the last.
  BASALT_INLINE V slide_back(V incoming, CountOf<V> offset) {
    V top = incoming;
    V leaving = incoming;
    BASALT_UNROLL
    for (int i = Size; i >= 1; --i) {
      const auto swapped = offset == CountOf<V>(i);
      top = select(swapped, entries[i - 1], top);
      (i < Size ? entries[i % Size] : leaving) = select(swapped, incoming, entries[i - 1]);
    }
    entries[0] = top;
    return leaving;
  }

  BASALT_INLINE V subtract(const Registers<V, Size>& coefficients, V known) {
    BASALT_UNROLL
    for (int i = 0; i < Size; ++i) entries[i] = minus_product(entries[i], coefficients[i], known);
    return known;
  }

  /// The newest entry comes last, since the step before has only just made it.
  [[nodiscard]] BASALT_INLINE V minus_dot(V sum, const Registers<V, Size>& coefficients) const {
    BASALT_UNROLL
    for (int i = Size - 1; i >= 0; --i) sum = minus_product(sum, coefficients[i], entries[i]);
    return sum;
  }
};

/// A processor that issues in order cannot overlap work on both sides of a branch.
enum class Branching : char { Allow, Avoid };

/// What the first column decides in a step of elimination on `Lower` + 1 rows.
template <class V, int Lower>
struct EliminationStep {
  V pivot;
  /// The pivot's row, less the first row.
  CountOf<V> offset;
  Registers<V, Lower> multipliers;

  template <Branching Branches = Branching::Allow>
  static BASALT_INLINE EliminationStep of(Slider<V, Lower> column, V last) {
    PivotSearch<V> search(column.entries[0], CountOf<V>(0));
    V pivot = column.entries[0];
    BASALT_UNROLL
    for (int i = 1; i <= Lower; ++i) {
      const V candidate = i < Lower ? column.entries[i % Lower] : last;
      pivot = select(search.offer(candidate, CountOf<V>(i)), candidate, pivot);
    }
    const auto divisor =
        Branches == Branching::Allow ? Divisor<V>::of(pivot) : Divisor<V>::without_branch(pivot);

    EliminationStep step{pivot, search.row, {}};
    column.slide(last, step.offset);
    BASALT_UNROLL
    for (int i = 0; i < Lower; ++i) step.multipliers[i] = divisor.divide(column.entries[i]);
    return step;
  }
};

/// Rows j to j + Lower - 1 of a matrix under elimination, in columns j to j + Reach - 1.
template <class V, int Lower, int Reach>
class BandWindow {
 public:
  using Row = Registers<V, Reach + 1>;
  using Step = EliminationStep<V, Lower>;

  /// Takes in one of the first `Lower` rows. Row i begins at column i - Lower; what precedes 0 is ignored.
  BASALT_INLINE void fill(const Row& row) {
    advance(row, [](Slider<V, Lower>& column, int /*c*/, V entry) { column.slide(entry); });
  }

  /// Takes row j + Lower, from column j on, and overwrites it with row j of U.
  template <Branching Branches = Branching::Allow>
  BASALT_INLINE Step eliminate(Row& row) {
    const Step step = Step::template of<Branches>(columns_[0], row[0]);
    row[0] = step.pivot;
    advance(row, [&](Slider<V, Lower>& column, int c, V entry) {
      row[c] = column.lower_step(entry, step.offset, step.multipliers);
    });
    return step;
  }

 private:
  /// Updates the columns after the first, and moves each one place to the left.
  template <class Update>
  BASALT_INLINE void advance(const Row& row, const Update& update) {
    BASALT_UNROLL
    for (int c = 1; c <= Reach; ++c) {
      Slider<V, Lower> column = c < Reach ? columns_[c % Reach] : Slider<V, Lower>();
      update(column, c, row[c]);
      columns_[c - 1] = column;
    }
  }

  Registers<Slider<V, Lower>, Reach> columns_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
