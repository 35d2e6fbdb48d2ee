#include "delayed_update.hpp"

#include <limits>
#include <optional>
#include <stdexcept>

#include "../examples/delayed_update/cycle.hpp"
#include "../examples/delayed_update/on_queue.hpp"
#include "error.hpp"

namespace basalt::bench {
namespace {

using delayed_update::Walker;

template <Scalar T>
class DelayedUpdate final : public Workload {
 public:
  DelayedUpdate(Rig& rig, const Walker& walker, Index count)
      : Workload(rig,
                 {.routine = Routine::Gemm,
                  .precision = precision_of<T>,
                  .m = walker.n,
                  .n = walker.n,
                  .count = count,
                  .k = walker.delay},
                 static_cast<double>(walker.size + walker.delay) * sizeof(T)),
        w_(walker),
        blocks_(add_operand<T>(walker.size)) {
    std::vector<T*> arrays(w_.delay);
    for (T*& array : arrays) array = reciprocals_.emplace_back(add_operand<T>(1)).data();
    cycle_.emplace(rig.queue(), walker, static_cast<int>(count), blocks_.data(), arrays);
  }

  Peer peer(const Device& /*device*/) override { return {}; }

 private:
  using Vector = std::vector<Wide<T>>;

  /// X and U are near the identity. The ratios of the moves are the pivots of U^T V.
  void draw(Index source, Random& random) override {
    const std::span<T> block = blocks_.input(source);
    for (const auto& [start, columns] : {std::pair{w_.x, w_.n}, {w_.u, w_.delay}}) {
      const std::span<T> matrix = block.subspan(start, Index{w_.n} * columns);
      fill_uniform(matrix, random);
      for (T& entry : matrix) entry /= static_cast<RealPart<T>>(4 * std::sqrt(w_.n));
      for (Index j = 0; j < columns; ++j) matrix[j * (w_.n + 1)] += 1;
    }
    w_.set_minus_identity(block);
    const Vector factors = factor_overlap(block, Vector(w_.delay));
    for (int k = 0; k < w_.delay; ++k) {
      block[w_.diagonal(k)] = reciprocals_[k].input(source)[0] =
          static_cast<T>(1.0 / factors[k * (w_.delay + 1)]);
    }
  }

  void run(const Queue& queue) override {
    if (queue.forced() != nullptr) throw std::invalid_argument("a cycle of several routines has no variants");
    delayed_update::OnQueue<T> blas{queue, static_cast<int>(problem().count), true};
    cycle_->run(blas);
  }

  /// Compares the sum of X's columns with that of the formula, worked out here by elimination.
  [[nodiscard]] double error(Index member, Index source) const override {
    const std::span<const T> before = blocks_.input(source);
    Vector expected = column_sum(before);
    Vector right_side(w_.delay);
    for (Index k = 0; k < w_.delay; ++k) right_side[k] = dot(&before[w_.u + k * w_.n], expected.data()) - 1.0;
    const Vector reduced = factor_overlap(before, right_side);
    for (Index k = 0; k < w_.delay; ++k) {
      const Wide<T> weight = reduced[k + Index{w_.delay} * w_.delay] / reduced[k * (w_.delay + 1)];
      for (Index i = 0; i < w_.n; ++i) expected[i] -= Wide<T>(before[w_.x + i + k * w_.n]) * weight;
    }
    const Vector found = column_sum(blocks_.result(member));
    double largest = 0;
    for (Index i = 0; i < w_.n; ++i) largest = larger(largest, magnitude(found[i] - expected[i]));
    return largest;
  }

  [[nodiscard]] double tolerance() const override {
    return 4.0 * (w_.n + 8) * std::numeric_limits<RealPart<T>>::epsilon();
  }

  template <class Other>
  Wide<T> dot(const T* x, const Other* y) const {
    Wide<T> sum = 0;
    for (Index i = 0; i < w_.n; ++i) sum += Wide<T>(x[i]) * Wide<T>(y[i]);
    return sum;
  }

  [[nodiscard]] Vector column_sum(std::span<const T> block) const {
    Vector sum(w_.n);
    for (Index entry = 0; entry < Index{w_.n} * w_.n; ++entry) sum[entry % w_.n] += block[w_.x + entry];
    return sum;
  }

  /// U^T V with `right_side` after it, made diagonal by Gauss-Jordan elimination without pivoting.
  [[nodiscard]] Vector factor_overlap(std::span<const T> block, const Vector& right_side) const {
    const Index size = w_.delay;
    Vector a;
    for (Index j = 0; j < size; ++j) {
      for (Index i = 0; i < size; ++i) a.push_back(dot(&block[w_.u + i * w_.n], &block[w_.x + j * w_.n]));
    }
    a.insert(a.end(), right_side.begin(), right_side.end());
    for (Index k = 0; k < size; ++k) {
      for (Index j = k + 1; j <= size; ++j) {
        const Wide<T> factor = a[k + j * size] / a[k + k * size];
        for (Index i = 0; i < size; ++i) a[i + j * size] -= i == k ? 0.0 : a[i + k * size] * factor;
      }
    }
    return a;
  }

  Walker w_;
  Operand<T> blocks_;
  std::vector<Operand<T>> reciprocals_;
  std::optional<delayed_update::Cycle<T>> cycle_;
};

}  // namespace

std::unique_ptr<Workload> make_delayed_update(Rig& rig, const Case& row, Op /*op*/) {
  constexpr Index most = std::numeric_limits<int>::max();
  if (row.m != row.n || row.k < 1 || row.k > row.n || row.n > 1'000'000 || row.batch < 1 ||
      row.batch > most) {
    throw std::invalid_argument("delayed_update needs 1 <= k <= n = m <= 1000000 and 1 <= batch < 2^31");
  }
  const Walker walker{static_cast<int>(row.n), static_cast<int>(row.k)};
  return with_scalar(row.precision, [&]<class T>() -> std::unique_ptr<Workload> {
    return std::make_unique<DelayedUpdate<T>>(rig, walker, row.batch);
  });
}

}  // namespace basalt::bench
