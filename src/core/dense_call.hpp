// The dense routines as back ends receive them.
#pragma once

#include "core/calls.hpp"

namespace basalt {

/// A dense routine in the normal form that Problem describes, so never gelqf, unmlq or unglq. m, n and count
/// are at least 1, and so is nrhs where the routine has a B. m and n are below 2^31.
///
/// Factorisations ignore `a.conjugate`. Everything else reads A through it, and tau likewise.
struct DenseCall {
  Problem problem{};
  Operand a{};
  /// The right-hand sides, C in unmqr, or the result of `inverse`, which may be A. It has m rows.
  Operand b{};
  Members pivots{};
  Members tau{};
  /// Whether tau is stored conjugated, as it is in LQ.
  bool conjugates_tau = false;
  /// May be null in getrs and potrs. QR has none.
  Info* info = nullptr;
  /// The determinants of `inverse`. Either may be null.
  void* log_abs = nullptr;
  void* sign = nullptr;
};

/// What routines that are composed of others need besides these and the BLAS. Each acts on a DenseCall whose
/// A is m x n and whose B is m x nrhs. Any of these sizes may be 0.
enum class Step : char {
  /// B = A, as stored.
  Copy,
  /// B = 0.
  Clear,
  /// B = I.
  Identity,
  /// Exchanges the rows of B as the first k pivots say, in their order or against it. A pivot that getrf
  /// cannot have written is passed over.
  Swap,
  SwapBack,
  /// Adds m to the first k pivots.
  ShiftPivots,
  /// Each sets `info` from the n x n factors in A, and fills B with NaN if that is not 0.
  InspectLu,
  InspectCholesky,
  /// For gels: the first flags the columns of A and B that are near overflow, and the second scales them
  /// down. The third inspects the triangle as above, and undoes the scaling. GelsMember describes their room
  /// at `tau`.
  FindHuge,
  ScaleDown,
  ConcludeGels,
  /// Sets `log_abs` and `sign` from getrf's factors.
  Determinant,
  /// B = the reflectors of A, with their ones and zeros. One with a tau of 0 is all zeros.
  Reflectors,
  /// The diagonal of B = 1 / tau, or 1 for a tau of 0.
  ReflectorDiagonal
};

}  // namespace basalt
