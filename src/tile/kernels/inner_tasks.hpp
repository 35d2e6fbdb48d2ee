// Tasks that only the algorithms submit.
#pragma once

#include <basalt/tile/task.hpp>

#include <future>

#include "tile/kernels/sweep.hpp"

namespace basalt::tile {

/// C = P + P^H + beta C with P = alpha A B^H, or with plain transposes for a symmetric C.
struct Her2k {
  static constexpr const char* name = "her2k";
  static void run(Worker& worker, Number alpha, const Read<>& a, const Read<>& b, Number beta,
                  const Update<>& c);
  static double flops(Shapes of);
};

/// The lower trapezoid C -= A B^H, where B is as many of A's top rows as C has columns.
struct SubtractGram {
  static constexpr const char* name = "herk";
  static void run(Worker& worker, const Read<>& a, const Update<>& c);
  static double flops(Shapes of);
};

/// A = op(A) for a square A.
struct Turn {
  static constexpr const char* name = "transpose";
  static void run(Worker& worker, Op op, const Update<>& a);
};

struct Swap {
  static constexpr const char* name = "swap";
  static void run(Worker& worker, const Update<>& a, const Update<>& b);
};

/// The inverse of a triangle.
struct Trtri {
  static constexpr const char* name = "trtri";
  static void run(Worker& worker, const Update<>& a);
  static double flops(Shapes of);
};

/// The lower triangle of L^H L.
struct Lauum {
  static constexpr const char* name = "lauum";
  static void run(Worker& worker, const Update<>& l);
  static double flops(Shapes of) { return Trtri::flops(of); }
};

/// The T of some reflectors, from the upper triangle of V^H V, which it uses up.
struct FormT {
  static constexpr const char* name = "larft";
  static void run(Worker& worker, const Update<>& gram, const Read<>& tau, const Write<>& t);
  static double flops(Shapes of) { return Trtri::flops(of); }
};

struct CopyDiagonal {
  static constexpr const char* name = "copy diagonal";
  static void run(Worker& worker, const Read<>& a, const Write<>& column);
};

/// `moves` has two columns for each pivot, each a sweep::Move.
struct TraceMoves {
  static constexpr const char* name = "trace pivots";
  static void run(Worker& worker, const Read<Pivot>& pivots, Index rows_before, Index rows,
                  const Write<Pivot>& moves);
};

/// The top rows lie in the first tile.
struct MoveRows {
  static constexpr const char* name = "laswp";
  static void run(Worker& worker, const Read<Pivot>& moves, bool is_backward, const Tiles<Update<>>& column);
  static double seconds(Shapes of, DeviceKind kind);
};

/// The same for the tiles of one rank. `former` has what `top` had before any rank's moves.
struct MoveOwnRows {
  static constexpr const char* name = MoveRows::name;
  static void run(Worker& worker, const Read<Pivot>& moves, bool is_backward, const Read<>& former,
                  const Update<>& top, const Tiles<Update<>>& tiles);
  static double seconds(Shapes of, DeviceKind kind) { return MoveRows::seconds(of, kind); }
};

/// Merges each column's measure into `totals`.
struct MeasureColumns {
  static constexpr const char* name = "norm";
  static void run(Worker& worker, sweep::Measure measure, const Read<>& a, const Update<double>& totals);
};

struct SumLogsOfDiagonal {
  static constexpr const char* name = "logdet";
  static void run(Worker& worker, const Read<>& a, const Update<double>& total);
};

struct Deliver {
  static constexpr const char* name = "deliver";
  static void cpu(Worker& worker, const Read<double>& value, double factor,
                  const std::shared_ptr<std::promise<double>>& promise);
};

/// Each merges what a block on the diagonal, from row `first` of `rows` on, says into `info`.
struct InspectCholesky {
  static constexpr const char* name = "inspect";
  static void run(Worker& worker, const Read<>& a, Index first, const Update<Info>& info);
};

struct InspectLu {
  static constexpr const char* name = "inspect";
  static void run(Worker& worker, const Read<>& a, const Read<Pivot>& pivots, Index first, Index rows,
                  const Update<Info>& info);
};

/// `columns` of R reach down to the diagonal. `witness` carries on from the columns before.
struct InspectRank {
  static constexpr const char* name = "inspect";
  static void run(Worker& worker, const Tiles<Read<>>& columns, Index first, Index rows,
                  const Update<>& witness, const Update<Info>& info);
};

struct FindHuge {
  static constexpr const char* name = "find huge";
  static void run(Worker& worker, const Read<>& a, const Update<>& is_huge);
};

struct Rescale {
  static constexpr const char* name = "rescale";
  static void run(Worker& worker, const Read<>& is_huge, bool is_down, const Update<>& b);
};

/// Sets `gate` to 1, or throws a Failure, which makes it NaN. `fault` has a {} for `info`.
struct Report {
  static constexpr const char* name = "report";
  static void cpu(Worker& worker, const Read<Info>& info, std::string_view routine, std::string_view fault,
                  const Write<>& gate);
};

/// B = gate B.
struct Gate {
  static constexpr const char* name = "gate";
  static void run(Worker& worker, const Read<>& gate, const Update<>& b);
};

}  // namespace basalt::tile
