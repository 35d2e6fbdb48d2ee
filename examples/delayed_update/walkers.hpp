// Walkers with random orbitals, and LAPACK's inverses from before and after their moves.
#pragma once

#include <basalt/buffer.hpp>

#include <functional>
#include <vector>

#include "cycle.hpp"

namespace delayed_update {

class Walkers {
 public:
  Walkers(const basalt::Queue& queue, const Walker& walker, int count);

  [[nodiscard]] Cycle<double>& cycle() { return cycle_; }

  /// Runs the cycle as a simulation does: the device computes each move's ratio, and the host decides.
  template <class Blas>
  void simulate(Blas& blas) {
    rewind();
    cycle_.run(blas, [&](int k) {
      cycle_.compute_ratio(blas, k);
      accept_ratios(k);
    });
  }

  /// After `simulate`, a cycle can be replayed with its ratios, and so without the host. Gives the median
  /// time.
  double replay_microseconds(const std::function<void()>& replay);

  /// The largest difference between any walker's inverse and LAPACK's. NaN counts as largest.
  [[nodiscard]] double error() const;

 private:
  void rewind();
  void accept_ratios(int k);
  [[nodiscard]] std::vector<double*> reciprocals_by_move();

  basalt::Queue queue_;
  Walker walker_;
  Index count_;
  /// A few distinct walkers, which the batch repeats.
  std::vector<std::vector<double>> expected_;
  basalt::Buffer<double> start_;
  basalt::Buffer<double> blocks_;
  basalt::Buffer<double> reciprocals_;
  Cycle<double> cycle_;
};

}  // namespace delayed_update
