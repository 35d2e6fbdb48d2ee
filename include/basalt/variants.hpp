// The kernels that can serve a problem, for tuners and tests. Other programs need none of this.
#pragma once

#include <basalt/export.h>
#include <basalt/queue.hpp>
#include <basalt/types.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace basalt {

enum class Routine : char {
  Gbtrf,
  Gbtrs,
  Gbsv,
  Gemm,
  Gemv,
  Geru,
  Gerc,
  Symm,
  Hemm,
  Syrk,
  Herk,
  Trmm,
  Trsm,
  Copy,
  Transpose,
  TransposeInPlace,
  Getrf,
  Getrs,
  Gesv,
  Getri,
  Inverse,
  Potrf,
  Potrs,
  Posv,
  Geqrf,
  Gelqf,
  Unmqr,
  Unmlq,
  Ungqr,
  Unglq,
  Gels,
  Pbtrf,
  Pbtrs,
  Pbsv,
  Gtsv
};

/// How the operands of a call find their members.
enum class Addressing : char {
  /// All by strides, none of them negative.
  Strided,
  /// All by arrays of pointers, without offsets or negative increments.
  Pointers,
  Mixed
};

/// All that the choice of kernel depends on, besides the device.
///
/// A BLAS routine is described as the product that it reduces to, C (m x n) from A (m x k) and B (k x n):
/// gemv has n = 1, geru and gerc have k = 1, and copies and transposes are C = A with k = 0. A call on the
/// right side is the transposed call on the left, so its m and n change places.
///
/// A dense routine has an m x n A and an m x nrhs B. LQ and upper Cholesky are described as QR and lower
/// Cholesky of the transposed A, with `uplo` Upper, and so is gels for a wide A. In unmqr, A has n = k
/// columns and B is C, or its transpose with `side` Right; `op` is NoTrans if the last reflector comes first,
/// and else ConjTrans. ungqr has k reflectors, and `inverse` has its result for B.
///
/// Band Cholesky has its kd for both kl and ku, and gtsv has 1.
struct Problem {
  Routine routine = Routine::Gbtrf;
  Precision precision = Precision::D;
  Op op = Op::NoTrans;
  Index m = 0;
  Index n = 0;
  Index kl = 0;
  Index ku = 0;
  Index nrhs = 0;
  Index count = 0;

  // Of the rest, band LU has only `unit_increments`.
  Index k = 0;
  /// With `op`, whether B and A are stored transposed. Real types have Trans for ConjTrans.
  Op op_b = Op::NoTrans;
  /// Right if B and C are stored transposed.
  Side side = Side::Left;
  /// The triangle that A has, or that syrk and herk write.
  Uplo uplo = Uplo::Lower;
  Diag diag = Diag::NonUnit;
  Addressing addressing = Addressing::Strided;
  bool unit_increments = true;
  bool per_member_scalars = false;
};

/// A kernel and its parameters. A parameter that the kernel lacks is 0.
struct Variant {
  std::string_view kernel;
  /// Threads that work on one member.
  int threads = 0;
  /// Members that one team works on.
  int members = 0;
  /// Columns, of the matrix or of the right-hand sides, taken at a time.
  int block = 0;
  /// Rows taken at a time.
  int rows = 0;
  /// Columns taken at a time within a block.
  int inner = 0;

  friend bool operator==(const Variant&, const Variant&) = default;
};

/// Every variant that can run `problem` on the queue's device.
BASALT_API std::vector<Variant> variants(const Queue& queue, const Problem& problem);

/// The variant that a call on `queue` runs.
BASALT_API Variant chosen_variant(const Queue& queue, const Problem& problem);

/// The routine's BLAS or LAPACK name.
BASALT_API std::string_view to_string(Routine routine);

/// For example "thread members=8".
BASALT_API std::string to_string(const Variant& variant);

}  // namespace basalt
