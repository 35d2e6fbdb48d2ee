// Dense routines made of other routines, the BLAS and Steps, for every back end.
#pragma once

#include "batch/composed/matrices.hpp"
#include "core/backend.hpp"
#include "core/halves.hpp"

namespace basalt {

/// Runs a checked call that is not empty.
void run_dense(Backend& backend, const DenseCall& call, const Variant& variant);

/// Runs the parts of a routine on one share of the batch, each with the kernel that the tuning table names.
/// A copy gives back the workspace that was taken through it.
class Composer {
 public:
  /// Runs nothing, but raises `peak_bytes` to the workspace that a member needs.
  Composer(Backend& backend, const Problem& whole, std::size_t& peak_bytes)
      : share_{&backend, 0, 1, nullptr}, whole_(whole), peak_bytes_(&peak_bytes) {}
  Composer(const Share& share, const Problem& whole) : share_(share), whole_(whole) {}

  void run(DenseCall call) const;
  void run(const DenseCall& call, const Variant& variant) const;
  void run(Step step, const DenseCall& call) const;
  /// A step that needs only a B, or an A of the same sizes.
  void set(Step step, const Matrices& b, const Matrices& a = {}) const;

  /// Whether `call` is on all of the A that the caller gave.
  [[nodiscard]] bool is_whole(const DenseCall& call) const {
    return call.problem.m == whole_.m && call.problem.n == whole_.n;
  }

  [[nodiscard]] bool is_on_host() const { return share_.backend->is_host(); }

  /// C = alpha A B + beta C. Neither factor is conjugated without being transposed against C.
  void gemm(double alpha, const Matrices& a, const Matrices& b, double beta, const Matrices& c) const;
  /// Whether solves with a triangle are best cut into parts. GPUs' kernels do that themselves.
  [[nodiscard]] bool outgrows_cache(const Matrices& triangle) const;
  /// B = inverse(A) B.
  void trsm(Uplo uplo, Diag diag, const Matrices& a, const Matrices& b) const;
  /// The lower triangle of C -= A A^H.
  void subtract_gram(const Matrices& a, const Matrices& c) const;

  [[nodiscard]] Matrices take(Index rows, Index columns);
  /// Stored by rows if `model` is.
  [[nodiscard]] Matrices take_like(const Matrices& model);
  [[nodiscard]] Members take_pivots(Index count) { return take_array<Pivot>(count); }

 private:
  template <class T>
  Members take_array(Index elements);
  void run(Routine routine, BlasCall call, const Matrices& a, const Matrices& b, const Matrices& c) const;

  Share share_;
  /// Kernels are chosen for its count, so that all shares get the same bits.
  Problem whole_;
  std::size_t taken_bytes_ = 0;
  std::size_t* peak_bytes_ = nullptr;
};

void compose_lu(Composer composer, const DenseCall& call, const Variant& variant);
void compose_cholesky(const Composer& composer, const DenseCall& call, const Variant& variant);
void compose_qr(const Composer& composer, const DenseCall& call, const Variant& variant);

}  // namespace basalt
