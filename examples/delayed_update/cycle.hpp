// QMCPACK's delayed update, for a batch of walkers.
//
// A walker's matrix P has a column an electron, and X is the inverse of its transpose. Moving electron k
// replaces column k of P by column k of U. The moves are gathered in V, the old columns of X, and in Binv,
// the inverse of U^T V. After `delay` moves, X -= V Binv (U^T X - E^T), where E is the first columns of the
// identity.
#pragma once

#include <basalt/buffer.hpp>

#include <map>
#include <span>
#include <utility>
#include <vector>

namespace delayed_update {

using basalt::Index;

/// Where a walker's arrays begin within its block of memory.
struct Walker {
  int n;
  int delay;

  Index x = 0;
  Index u = after(x, n, n);
  Index v = after(u, n, delay);
  Index binv = after(v, n, delay);
  /// U^T X - E^T, and V Binv.
  Index change = after(binv, delay, delay);
  Index weights = after(change, delay, n);
  /// The current column of X, with the moves so far applied, and two vectors for the way there.
  Index row = after(weights, n, delay);
  Index p = after(row, n, 1);
  Index c = after(p, delay, 1);
  Index size = after(c, delay, 1);

  static Index after(Index start, Index rows, Index columns) {
    return (start + rows * columns + 15) / 16 * 16;
  }

  /// Before a cycle, `block` holds X, U, what this sets, and otherwise zeros.
  template <class T>
  void set_minus_identity(std::span<T> block) const {
    for (Index k = 0; k < delay; ++k) block[change + k * (delay + 1)] = -1;
  }
  /// Before move k is accepted, this entry holds the reciprocal of its ratio of determinants.
  [[nodiscard]] Index diagonal(Index k) const { return binv + k * (delay + 1); }

  /// The calls of a cycle that have anything to do.
  [[nodiscard]] int calls() const { return 8 * delay - 6 + 3; }
};

/// `Blas` has copy, gemv, ger and gemm for arrays of pointers, with the arguments of ompBLAS that vary here.
template <class T>
class Cycle {
 public:
  /// The blocks lie back to back. `reciprocals[k]` has an entry a walker, the same as its `diagonal(k)`.
  Cycle(const basalt::Queue& queue, const Walker& walker, int count, T* blocks, std::vector<T*> reciprocals)
      : queue_(queue),
        w_(walker),
        count_(count),
        blocks_(blocks),
        reciprocals_(std::move(reciprocals)),
        zero_(queue, std::vector<T>(count, 0)),
        one_(queue, std::vector<T>(count, 1)),
        minus_one_(queue, std::vector<T>(count, -1)) {}

  /// Calls `decide(k)` where a simulation would accept or reject move k. Here all are accepted.
  template <class Blas, class Decide>
  void run(Blas& blas, const Decide& decide) {
    for (int k = 0; k < w_.delay; ++k) {
      fetch_row(blas, k);
      decide(k);
      accept(blas, k);
    }
    update_inverse(blas);
  }

  template <class Blas>
  void run(Blas& blas) {
    run(blas, [](int /*k*/) {});
  }

  /// Move k's ratio of determinants, the new orbitals times the row, into `p`.
  template <class Blas>
  void compute_ratio(Blas& blas, int k) {
    blas.gemv('T', w_.n, 1, one_.data(), at(w_.u, k), w_.n, at(w_.row), zero_.data(), at(w_.p), 1);
  }

  /// Pointers to the same place in each walker's block. The first call for a place uploads them.
  T* const* at(Index array, Index column = 0) {
    const Index offset = array + column * w_.n;
    auto found = pointers_.find(offset);
    if (found == pointers_.end()) {
      std::vector<T*> addresses(count_);
      for (Index i = 0; i < count_; ++i) addresses[i] = blocks_ + i * w_.size + offset;
      found = pointers_.try_emplace(offset, queue_, addresses).first;
    }
    return found->second.data();
  }

 private:
  template <class Blas>
  void fetch_row(Blas& blas, int k) {
    blas.copy(w_.n, at(w_.x, k), at(w_.row));
    blas.gemv('T', w_.n, k, one_.data(), at(w_.u), w_.n, at(w_.row), zero_.data(), at(w_.p), 1);
    blas.gemv('N', k, k, minus_one_.data(), at(w_.binv), w_.delay, at(w_.p), zero_.data(), at(w_.c), 1);
    blas.gemv('N', w_.n, k, one_.data(), at(w_.v), w_.n, at(w_.c), one_.data(), at(w_.row), 1);
  }

  /// Binv grows by a row and a column.
  template <class Blas>
  void accept(Blas& blas, int k) {
    T* const* new_row = at(w_.binv + k);
    blas.copy(w_.n, at(w_.x, k), at(w_.v, k));
    blas.gemv('T', w_.n, k, minus_one_.data(), at(w_.v), w_.n, at(w_.u, k), zero_.data(), at(w_.p), 1);
    blas.gemv('T', k, k, reciprocals_[k], at(w_.binv), w_.delay, at(w_.p), zero_.data(), new_row, w_.delay);
    blas.ger(k, k + 1, one_.data(), at(w_.c), new_row, w_.delay, at(w_.binv), w_.delay);
  }

  template <class Blas>
  void update_inverse(Blas& blas) {
    const int n = w_.n;
    const int k = w_.delay;
    blas.gemm('T', k, n, n, T(1), at(w_.u), n, at(w_.x), n, T(1), at(w_.change), k);
    blas.gemm('N', n, k, k, T(1), at(w_.v), n, at(w_.binv), k, T(0), at(w_.weights), n);
    blas.gemm('N', n, n, k, T(-1), at(w_.weights), n, at(w_.change), k, T(1), at(w_.x), n);
  }

  basalt::Queue queue_;
  Walker w_;
  int count_;
  T* blocks_;
  std::vector<T*> reciprocals_;
  basalt::Buffer<T> zero_;
  basalt::Buffer<T> one_;
  basalt::Buffer<T> minus_one_;
  std::map<Index, basalt::Buffer<T*>> pointers_;
};

}  // namespace delayed_update
