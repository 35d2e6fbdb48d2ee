#include "walkers.hpp"

#include <basalt/blas.hpp>

#include <lapacke.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

#include "error.hpp"
#include "rig.hpp"

namespace delayed_update {
namespace {

constexpr Index distinct_walkers = 3;

/// Each electron is mostly in an orbital of its own, which keeps the matrices well conditioned.
std::vector<double> orbitals(Index n, Index electrons, std::mt19937& random) {
  std::uniform_real_distribution<double> noise(-1 / std::sqrt(n), 1 / std::sqrt(n));
  std::vector<double> values(n * electrons);
  std::ranges::generate(values, [&] { return noise(random); });
  for (Index k = 0; k < electrons; ++k)
    values[k * (n + 1)] += std::uniform_real_distribution(2.0, 4.0)(random);
  return values;
}

std::vector<double> inverse_of_transpose(int n, const std::vector<double>& matrix) {
  std::vector<double> inverse(matrix.size());
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i) inverse[i + j * n] = matrix[j + i * n];
  }
  std::vector<lapack_int> pivots(n);
  if (LAPACKE_dgetrf(LAPACK_COL_MAJOR, n, n, inverse.data(), n, pivots.data()) != 0 ||
      LAPACKE_dgetri(LAPACK_COL_MAJOR, n, inverse.data(), n, pivots.data()) != 0) {
    throw std::runtime_error("LAPACK could not invert a walker's matrix");
  }
  return inverse;
}

}  // namespace

Walkers::Walkers(const basalt::Queue& queue, const Walker& walker, int count)
    : queue_(queue),
      walker_(walker),
      count_(count),
      start_(queue, walker.size * count),
      blocks_(queue, walker.size * count),
      reciprocals_(queue, Index{walker.delay} * count),
      cycle_(queue, walker, count, blocks_.data(), reciprocals_by_move()) {
  std::mt19937 random;
  for (Index first = 0; first < distinct_walkers; ++first) {
    std::vector<double> matrix = orbitals(walker.n, walker.n, random);
    const std::vector<double> moved = orbitals(walker.n, walker.delay, random);
    std::vector<double> block(walker.size);
    std::ranges::copy(inverse_of_transpose(walker.n, matrix), block.begin() + walker.x);
    std::ranges::copy(moved, block.begin() + walker.u);
    walker.set_minus_identity<double>(block);
    for (Index i = first; i < count; i += distinct_walkers) {
      copy(queue, block.data(), start_.data() + i * walker.size, walker.size);
    }
    queue.sync();
    std::ranges::copy(moved, matrix.begin());
    expected_.push_back(inverse_of_transpose(walker.n, matrix));
  }
}

std::vector<double*> Walkers::reciprocals_by_move() {
  std::vector<double*> arrays(walker_.delay);
  for (Index k = 0; k < walker_.delay; ++k) arrays[k] = reciprocals_.data() + k * count_;
  return arrays;
}

void Walkers::rewind() {
  copy(queue_, start_.data(), blocks_.data(), blocks_.size());
  queue_.sync();
}

void Walkers::accept_ratios(int k) {
  using basalt::strided;
  double* reciprocals = reciprocals_.data() + k * count_;
  const basalt::VectorBatch<double> of_each{strided(reciprocals, 1, count_), 1};
  copy<double>(queue_, {strided<const double>(blocks_.data() + walker_.p, walker_.size, count_), 1}, of_each);
  std::vector<double> ratios(count_);
  copy(queue_, reciprocals, ratios.data(), count_);
  queue_.sync();

  for (double& ratio : ratios) ratio = 1 / ratio;
  copy(queue_, ratios.data(), reciprocals, count_);
  for (double* blocks : {blocks_.data(), start_.data()}) {
    copy<double>(queue_, of_each, {strided(blocks + walker_.diagonal(k), walker_.size, count_), 1});
  }
  queue_.sync();
}

double Walkers::replay_microseconds(const std::function<void()>& replay) {
  std::vector<double> times(7);
  for (double& time : times) {
    rewind();
    time = basalt::bench::wall_microseconds(replay);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double Walkers::error() const {
  double largest = 0;
  std::vector<double> inverse(expected_.front().size());
  for (Index i = 0; i < count_; ++i) {
    copy(queue_, blocks_.data() + i * walker_.size + walker_.x, inverse.data(), std::ssize(inverse));
    queue_.sync();
    const std::vector<double>& expected = expected_[i % distinct_walkers];
    for (std::size_t entry = 0; entry < inverse.size(); ++entry) {
      largest = basalt::bench::larger(largest, std::abs(inverse[entry] - expected[entry]));
    }
  }
  return largest;
}

}  // namespace delayed_update
