// A case made ready to run. A routine joins the benchmark with one subclass and a line in routines.cpp.
#pragma once

#include <basalt/queue.hpp>
#include <basalt/tuning.hpp>
#include <basalt/types.hpp>
#include <basalt/variants.hpp>

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <random>
#include <span>
#include <string>

#include "cases.hpp"
#include "error.hpp"
#include "operand.hpp"
#include "parallel.hpp"
#include "rig.hpp"

namespace basalt::bench {

using Random = std::minstd_rand;

/// Real and imaginary parts are uniform in (−1, 1).
template <Scalar T>
void fill_uniform(std::span<T> values, Random& random) {
  const std::span parts(reinterpret_cast<RealPart<T>*>(values.data()),
                        values.size_bytes() / sizeof(RealPart<T>));
  std::ranges::generate(parts, [&] {
    return static_cast<RealPart<T>>(static_cast<double>(random()) * (2.0 / Random::modulus) - 1);
  });
}

/// Mirrors the lower triangle of a uniform matrix, and adds n + 1 to its diagonal.
template <Scalar T>
void make_positive_definite(std::span<T> a, Index n) {
  constexpr Index strip = 64;
  for_each_member_on_all_cores((n + strip - 1) / strip, [&](Index number) {
    const Index end = std::min(n, (number + 1) * strip);
    for (Index i = 0; i < end; ++i) {
      for (Index j = std::max(i, number * strip); j < end; ++j) {
        const T entry = a[j + i * n];
        a[i + j * n] = i == j ? std::real(entry) + static_cast<RealPart<T>>(n + 1)
                              : static_cast<T>(conjugate(Wide<T>(entry)));
      }
    }
  });
}

/// Another library's way to run a whole batch.
struct Peer {
  std::string name;
  /// Empty if there is none.
  std::function<void()> run;
  /// False if it only moves as many bytes.
  bool gives_result = true;
};

struct Measurement {
  double microseconds = 0;
  /// The largest error of any member.
  double error = 0;
  /// Why the result is wrong; empty if it is right.
  std::string fault;
};

class Workload {
 public:
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  [[nodiscard]] const Problem& problem() const { return problem_; }

  /// Draws the inputs, which all measurements share.
  void prepare();
  /// The median of at least `runs` calls on the rig's queue or one forced from it.
  Measurement measure(const Queue& queue, int runs);
  Measurement measure(const Peer& peer, int runs);
  /// As `measure`, without checking the result.
  double time(const Queue& queue, int runs);
  virtual Peer peer(const Device& device) = 0;

  /// The choices that a tuner has.
  [[nodiscard]] virtual std::vector<Variant> choices() const { return variants(rig_->queue(), problem_); }
  [[nodiscard]] virtual Variant built_in_choice() const { return built_in_variant(rig_->queue(), problem_); }
  /// The queue with which the next measurement runs one of them.
  virtual Queue choose(const Variant& variant) { return rig_->queue().forcing(variant); }

 protected:
  /// `member_bytes` covers all operands. It is a double so that no case can overflow it.
  Workload(Rig& rig, const Problem& problem, double member_bytes)
      : Workload(rig, problem, member_bytes, problem.count) {}
  /// For operands that have another `count` of members than the problem.
  Workload(Rig& rig, const Problem& problem, double member_bytes, Index count);

  [[nodiscard]] const Queue& queue() const { return rig_->queue(); }
  [[nodiscard]] Index pool_size() const { return pool_size_; }

  template <class T>
  Operand<T> add_operand(Index member_size) {
    return Operand<T>(
        operands_.emplace_back(rig_->queue(), member_size * Index{sizeof(T)}, count_, pool_size_));
  }

 private:
  /// Fills one member of each operand's pool.
  virtual void draw(Index source, Random& random) = 0;
  virtual void run(const Queue& queue) = 0;
  /// The error of a result whose inputs were the pool's member `source`. NaN if there is none.
  [[nodiscard]] virtual double error(Index member, Index source) const = 0;
  [[nodiscard]] virtual double tolerance() const = 0;

  double median_time(const std::function<void()>& call, int runs);
  Measurement checked(double microseconds);
  void restore_inputs();
  double largest_error();

  Rig* rig_;
  Problem problem_;
  Index count_;
  Index pool_size_;
  /// The member of the pool that the batch now starts with.
  Index first_source_ = 0;
  std::deque<UntypedOperand> operands_;
};

/// Throws if the benchmark lacks the routine, or the routine cannot take the case. `op` is for gbtrs.
std::unique_ptr<Workload> make_workload(Rig& rig, const Case& row, Op op);

}  // namespace basalt::bench
