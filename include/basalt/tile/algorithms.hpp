// Each routine checks its arguments, submits tasks and returns. Views give it transpositions and triangles.
// Its matrices have one scalar type but any tiles, and an output shares no entry with an input. Where beta is
// 0 the output is not read, and where alpha is 0 the inputs are not.
#pragma once

#include <basalt/tile/matrix.hpp>

#include <future>

namespace basalt::tile {

/// B = `off_diagonal`, with `diagonal` on its diagonal.
BASALT_API void set(Number off_diagonal, Number diagonal, const Matrix<>& b);
/// B = alpha A + beta B. With a structure, A stands for the whole matrix, and B is written in its triangle.
BASALT_API void add(Number alpha, const Matrix<>& a, Number beta, const Matrix<>& b);
/// B = A, likewise. This also copies pivots.
BASALT_API void copy(const Matrix<>& a, const Matrix<>& b);
/// B = op(A), where `op` is Trans or ConjTrans.
BASALT_API void transpose(Op op, const Matrix<>& a, const Matrix<>& b);
/// A = op(A) for a square A.
BASALT_API void transpose(Op op, const Matrix<>& a);

enum class Norm : char { Max = 'M', One = '1', Infinity = 'I', Frobenius = 'F' };

/// NaN if an entry is.
BASALT_API std::future<double> norm(Norm kind, const Matrix<>& a);

/// C = alpha A B + beta C.
BASALT_API void gemm(Number alpha, const Matrix<>& a, const Matrix<>& b, Number beta, const Matrix<>& c);
/// C = alpha A B + beta C, or alpha B A + beta C on the right, for a symmetric A.
BASALT_API void symm(Side side, Number alpha, const Matrix<>& a, const Matrix<>& b, Number beta,
                     const Matrix<>& c);
/// The same for a Hermitian A.
BASALT_API void hemm(Side side, Number alpha, const Matrix<>& a, const Matrix<>& b, Number beta,
                     const Matrix<>& c);
/// C = alpha A A^T + beta C for a symmetric C.
BASALT_API void syrk(Number alpha, const Matrix<>& a, Number beta, const Matrix<>& c);
/// C = alpha A A^H + beta C for a Hermitian C.
BASALT_API void herk(double alpha, const Matrix<>& a, double beta, const Matrix<>& c);
/// C = alpha A B^T + alpha B A^T + beta C for a symmetric C.
BASALT_API void syr2k(Number alpha, const Matrix<>& a, const Matrix<>& b, Number beta, const Matrix<>& c);
/// C = alpha A B^H + conj(alpha) B A^H + beta C for a Hermitian C.
BASALT_API void her2k(Number alpha, const Matrix<>& a, const Matrix<>& b, double beta, const Matrix<>& c);
/// B = alpha A B, or alpha B A on the right, for a triangular A.
BASALT_API void trmm(Side side, Number alpha, const Matrix<>& a, const Matrix<>& b);
/// The same with the inverse of A.
BASALT_API void trsm(Side side, Number alpha, const Matrix<>& a, const Matrix<>& b);

// The routines below can end in a Failure at the wait. Their solution is then NaN.

/// Overwrites the triangle of a Hermitian A with its factor: A = L L^H or U^H U. If a leading minor is not
/// positive, the factor is NaN from there on.
BASALT_API void potrf(const Matrix<>& a);
/// Overwrites B with the solution of A X = B. `factor` is the view that potrf took.
BASALT_API void potrs(const Matrix<>& factor, const Matrix<>& b);
BASALT_API void posv(const Matrix<>& a, const Matrix<>& b);
/// Overwrites potrf's factor with that triangle of the inverse of A.
BASALT_API void potri(const Matrix<>& factor);
/// log det A from potrf's factor, or NaN if that failed.
BASALT_API std::future<double> log_determinant(const Matrix<>& factor);

/// A = P L U. `pivots` has min(m, n) rows and one column. A zero pivot is a Failure, but the factors are
/// whole.
BASALT_API void getrf(const Matrix<>& a, const Matrix<Pivot>& pivots);
/// Overwrites B with the solution of op(A) X = B.
BASALT_API void getrs(Op op, const Matrix<>& factors, const Matrix<Pivot>& pivots, const Matrix<>& b);
BASALT_API void gesv(const Matrix<>& a, const Matrix<Pivot>& pivots, const Matrix<>& b);
/// log |det A| from getrf's factors.
BASALT_API std::future<double> log_abs_determinant(const Matrix<>& factors);

/// How the triangles of a panel's parts are merged into one.
enum class Tree : char {
  /// Greedy where a panel's rows are worth sharing out, and else the panel as one task.
  Automatic,
  /// All at once.
  Flat,
  /// In pairs.
  Binary,
  /// As many at a time as make up a part's rows.
  Greedy
};

struct QrOptions {
  /// The most reflectors that are made and applied as one block. 0 leaves it to the tiles.
  Index inner_block = 0;
  /// With any but Automatic, each tile of a panel is a part.
  Tree tree = Tree::Automatic;
};

/// The Q of a factorisation. It refers to the matrix that holds the reflectors.
class Factors {
 public:
  struct Blocks;

  explicit Factors(std::shared_ptr<const Blocks> blocks) : blocks_(std::move(blocks)) {}
  [[nodiscard]] const Blocks& blocks() const { return *blocks_; }

 private:
  std::shared_ptr<const Blocks> blocks_;
};

/// Overwrites A with R of A = Q R, and below it with the reflectors of Q.
BASALT_API Factors geqrf(const Matrix<>& a, const QrOptions& options = {});
/// The same for A = L Q, with the reflectors in the rows.
BASALT_API Factors gelqf(const Matrix<>& a, const QrOptions& options = {});
/// C = op(Q) C, or C op(Q) on the right. For complex types, `op` is not Trans.
BASALT_API void unmqr(Side side, Op op, const Factors& factors, const Matrix<>& c);
BASALT_API void unmlq(Side side, Op op, const Factors& factors, const Matrix<>& c);
/// The first columns of Q, or for unglq its first rows. `q` may begin where the factored matrix does, and
/// then uses up the factors.
BASALT_API void ungqr(const Factors& factors, const Matrix<>& q);
BASALT_API void unglq(const Factors& factors, const Matrix<>& q);

/// With these in the column `tau`, the factored matrix is what LAPACK's geqrf or gelqf leaves.
BASALT_API void copy_tau(const Factors& factors, const Matrix<>& tau);
/// The other way: from LAPACK's reflectors, a column or row for each entry of `tau`.
BASALT_API Factors qr_factors(const Matrix<>& reflectors, const Matrix<>& tau, Index inner_block = 0);
BASALT_API Factors lq_factors(const Matrix<>& reflectors, const Matrix<>& tau, Index inner_block = 0);

/// Solves A X = B by least squares, or with least norm if A is wide. `b` has max(m, n) rows, and begins with
/// B before and with X after. The Failure names the first column (row if A is wide) that depends on those
/// before.
BASALT_API void gels(const Matrix<>& a, const Matrix<>& b, const QrOptions& options = {});

}  // namespace basalt::tile
