// The passes over a block that tile tasks need besides the batched routines. sweep_bodies.hpp has them for
// any team.
#pragma once

#include <basalt/tile/view.hpp>

#include <variant>

#include "core/calls.hpp"

namespace basalt::tile {

/// A Block as a kernel takes it.
struct Entries {
  Operand operand{};
  Index rows = 0;
  Index columns = 0;
  Structure structure = Structure::General;
  Uplo uplo = Uplo::Lower;
};

namespace sweep {

/// B = alpha A + beta B. beta may be on the device.
struct Combine {
  Entries b;
  Entries a;
  Scalars alpha;
  Scalars beta;
};

struct Fill {
  Entries b;
  Scalars off_diagonal;
  Scalars diagonal;
};

/// Makes V^H V in B into I + diag(tau) times its strict upper triangle. The inverse of that times diag(tau),
/// which goes to `t`, is the T of the reflectors.
struct ReflectorSystem {
  Entries b;
  Entries tau;
  Entries t;
};

enum class Measure : char { Largest, Sum, Euclidean, SumOfLogs };

/// Merges the measure of each column of A into that column's total.
struct Reduce {
  Entries a;
  Measure measure;
  double* totals;
};

/// What a run of row swaps does to one row. The rows that they take their pivots to are the *top* rows.
struct Move {
  /// From the first top row, or -1 for no move.
  Pivot row;
  /// The row whose content comes here, and the one that gets this one's.
  Pivot giver;
  Pivot taker;
};

/// From `count` pivots, whose top rows begin after `rows_before` of `rows`, to twice as many moves.
struct TraceMoves {
  const Pivot* pivots;
  Index count;
  Index rows_before;
  Index rows;
  Move* moves;
};

/// Makes the moves of those rows that lie in B, which begins with row `first`. `former` has what `top` had.
struct MoveRows {
  Entries b;
  Index first;
  Entries top;
  Entries former;
  const Move* moves;
  bool is_backward;
};

struct ShiftPivots {
  Pivot* pivots;
  Index count;
  Index shift;
};

/// Merges what a block of factors says into `info`. The block begins at row `first` of `rows`, on the
/// diagonal.
struct Inspect {
  Entries a;
  Index first;
  Index rows;
  /// Null for Cholesky.
  const Pivot* pivots;
  Info* info;
};

/// The same for a triangle's rank, with A being all of its columns from `first` on that there are to judge.
struct InspectRank {
  Entries a;
  Index first;
  Index rows;
  void* witness;
  Info* info;
};

/// Sets the flag of each column of B that has an entry near overflow.
struct FindHuge {
  Entries b;
  void* is_huge;
};

/// Scales the flagged columns of B down, or back up.
struct Rescale {
  Entries b;
  const void* is_huge;
  bool is_down;
};

/// Makes a Cholesky factor NaN from the column at which it failed.
struct SpoilFactor {
  Entries b;
  const Info* info;
};

}  // namespace sweep

using Sweep = std::variant<sweep::Combine, sweep::Fill, sweep::ReflectorSystem, sweep::Reduce,
                           sweep::TraceMoves, sweep::MoveRows, sweep::ShiftPivots, sweep::Inspect,
                           sweep::InspectRank, sweep::FindHuge, sweep::Rescale, sweep::SpoilFactor>;

void run_on_cpu(Precision precision, const Sweep& sweep);
void run_on_gpu(void* stream, Precision precision, const Sweep& sweep);

}  // namespace basalt::tile
