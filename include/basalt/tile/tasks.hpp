// Basalt's tasks on single tiles, for `submit`. Views give them their transpositions and triangles. A call on
// the right side is the one on the left with adjoint views.
#pragma once

#include <basalt/tile/task.hpp>

#include <algorithm>

namespace basalt::tile {

namespace detail {
constexpr double product_flops(Index m, Index n, Index k) {
  return 2 * static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k);
}
}  // namespace detail

/// B = `off_diagonal`, with `diagonal` on its diagonal.
struct BASALT_API Set {
  static constexpr const char* name = "set";
  static void run(Worker& worker, Number off_diagonal, Number diagonal, const Write<>& b);
};

/// B = alpha A + beta B.
struct BASALT_API Add {
  static constexpr const char* name = "add";
  static void run(Worker& worker, Number alpha, const Read<>& a, Number beta, const Update<>& b);
};

/// C = alpha A B + beta C. Any of them may have a structure.
struct BASALT_API Gemm {
  static constexpr const char* name = "gemm";
  static void run(Worker& worker, Number alpha, const Read<>& a, const Read<>& b, Number beta,
                  const Update<>& c);
  static double flops(Shapes of) { return detail::product_flops(of[0].rows, of[1].columns, of[0].columns); }
};

/// The same by its usual name, for a symmetric or Hermitian A or B.
struct Symm : Gemm {
  static constexpr const char* name = "symm";
};

/// C = alpha A A^H + beta C for a Hermitian C, with real scalars, or with A^T for a symmetric C.
struct BASALT_API Herk {
  static constexpr const char* name = "herk";
  static void run(Worker& worker, Number alpha, const Read<>& a, Number beta, const Update<>& c);
  static double flops(Shapes of) { return detail::product_flops(of[0].rows, of[0].rows, of[0].columns) / 2; }
};

/// B = alpha A B for a triangular A.
struct BASALT_API Trmm {
  static constexpr const char* name = "trmm";
  static void run(Worker& worker, Number alpha, const Read<>& a, const Update<>& b);
  static double flops(Shapes of) { return detail::product_flops(of[1].rows, of[1].rows, of[1].columns) / 2; }
};

/// B = alpha inverse(A) B for a triangular A.
struct BASALT_API Trsm {
  static constexpr const char* name = "trsm";
  static void run(Worker& worker, Number alpha, const Read<>& a, const Update<>& b);
  static double flops(Shapes of) { return Trmm::flops(of); }
};

/// The Cholesky factor of a Hermitian A. From the first minor that is not positive on, it is NaN. As a
/// triangular view, A may go on below its square, or to its right if it is upper.
struct BASALT_API Potrf {
  static constexpr const char* name = "potrf";
  static void run(Worker& worker, const Update<>& a);
  static double flops(Shapes of) {
    const auto [n, m] = std::minmax(of[0].rows, of[0].columns);
    return detail::product_flops(3 * m - 2 * n, n, n) / 6;
  }
};

/// LU with partial pivoting of a column of tiles. The pivots count `rows_before` more rows above it.
struct BASALT_API Getrf {
  static constexpr const char* name = "getrf";
  static void run(Worker& worker, const Tiles<Update<>>& a, const Write<Pivot>& pivots, Index rows_before);
  static double flops(Shapes of) { return detail::product_flops(of[0].rows, of[0].columns, of[1].rows) / 2; }
};

/// QR of a column of tiles, as in LAPACK's geqrt: Q = I - V T V^H. T is upper triangular, with zeros below.
/// It has A's columns, which are no more than its rows.
struct BASALT_API Geqrt {
  static constexpr const char* name = "geqrt";
  static void run(Worker& worker, const Tiles<Update<>>& a, const Write<>& t);
  static double flops(Shapes of) { return 1.5 * detail::product_flops(of[0].rows, of[1].rows, of[1].rows); }
};

/// The same for the LQ of a row of tiles, which is the QR of its adjoint.
struct BASALT_API Gelqt {
  static constexpr const char* name = "gelqt";
  static void run(Worker& worker, const Tiles<Update<>>& a, const Write<>& t);
  static double flops(Shapes of) {
    return 1.5 * detail::product_flops(of[0].columns, of[1].rows, of[1].rows);
  }
};

/// C = op(Q) C, or C op(Q) on the right, with what Geqrt left in V and T.
struct BASALT_API Unmqr {
  static constexpr const char* name = "unmqr";
  static void run(Worker& worker, Side side, Op op, const Read<>& v, const Read<>& t, const Update<>& c);
  static double flops(Shapes of) { return 2 * detail::product_flops(of[2].rows, of[2].columns, of[1].rows); }
};

/// The same with what Gelqt left.
struct BASALT_API Unmlq {
  static constexpr const char* name = "unmlq";
  static void run(Worker& worker, Side side, Op op, const Read<>& v, const Read<>& t, const Update<>& c);
  static double flops(Shapes of) { return Unmqr::flops(of); }
};

}  // namespace basalt::tile
