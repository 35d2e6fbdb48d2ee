#pragma once

#include <basalt/band.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <stdexcept>
#include <vector>

#include "band_error.hpp"
#include "error.hpp"
#include "lapack.hpp"
#include "parallel.hpp"
#include "workload.hpp"

namespace basalt::bench {

/// The operands that all band routines have: the matrix or its factors, pivots and info.
template <Scalar T>
class BandWorkload : public Workload {
 protected:
  BandWorkload(Rig& rig, const Problem& problem) : Workload(rig, problem, member_bytes(problem)) {}

  struct Factors {
    std::vector<T> lu;
    std::vector<Pivot> pivots;
  };

  static bool far_from_overflow(std::span<const T> values) {
    return std::ranges::all_of(
        values, [](T x) { return magnitude(x) < std::numeric_limits<RealPart<T>>::max() / 1e8; });
  }

  /// Draws A and returns LAPACK's factors of it. The inverse of a random matrix with kl ≠ ku grows
  /// exponentially with n, so the diagonal is strengthened until the factors are finite and `usable`.
  template <class Predicate>
  Factors draw_matrix(Index source, Random& random, const Predicate& usable) {
    const Problem& p = problem();
    const std::span<T> a = ab_.input(source);
    fill_uniform(a, random);
    // Outputs start as junk, so that one left unwritten is noticed.
    std::ranges::fill(pivots_.input(source), -1);
    info_.input(source).front() = -1;
    while (true) {
      Factors factors{{a.begin(), a.end()}, std::vector<Pivot>(std::min(p.m, p.n))};
      const Info info = Lapack<T>::gbtrf(p.m, p.n, p.kl, p.ku, factors.lu.data(), factors.pivots.data());
      if (info == 0 && far_from_overflow(factors.lu) && usable(factors)) return factors;
      for (Index j = 0; j < std::min(p.m, p.n); ++j) {
        T& diagonal = a[entry_offset(p, j, j)];
        diagonal += std::copysign(RealPart<T>{1}, std::real(diagonal));
      }
    }
  }

  [[nodiscard]] double error_of_factors(Index member, Index source) const {
    return factor_error<T>(problem(), ab_.input(source), ab_.result(member), pivots_.result(member),
                           info_.result(member).front());
  }

  [[nodiscard]] BandBatch<T> ab_view() const {
    const Problem& p = problem();
    BandBatch<T> view = BandBatch<T>::packed(ab_.data(), p.n, p.kl, p.ku, p.count);
    view.rows = p.m;
    return view;
  }
  [[nodiscard]] VectorBatch<Pivot> pivot_view() const {
    return VectorBatch<Pivot>::packed(pivots_.data(), std::min(problem().m, problem().n), problem().count);
  }
  [[nodiscard]] std::span<Info> info_view() const {
    return {info_.data(), static_cast<std::size_t>(problem().count)};
  }

  Operand<T> ab_ = add_operand<T>(band_rows(problem().kl, problem().ku) * problem().n);
  Operand<Pivot> pivots_ = add_operand<Pivot>(std::min(problem().m, problem().n));
  Operand<Info> info_ = add_operand<Info>(1);

 private:
  static double member_bytes(const Problem& p) {
    const bool solves = p.routine != Routine::Gbtrf;
    if (p.m == 0 || p.n == 0) throw std::invalid_argument("m and n must be at least 1");
    if (solves && p.nrhs == 0) throw std::invalid_argument("nrhs must be at least 1");
    if (solves && p.m != p.n) throw std::invalid_argument("m must equal n");
    const auto column_bytes = (band_rows(p.kl, p.ku) + p.nrhs) * sizeof(T) + sizeof(Pivot);
    return static_cast<double>(column_bytes) * static_cast<double>(p.n) + sizeof(Info);
  }

  virtual void run_lapack(Index member) = 0;

  Peer peer(const Device& device) final {
    if (device.kind != DeviceKind::Cpu) return {};
    return {lapack_name(), [this, threads = device.processors] {
              for_each_member(threads, problem().count, [&](Index member) { run_lapack(member); });
            }};
  }

  /// LAPACK's own tests allow 30 n ε; no sum here is longer than the band is wide.
  [[nodiscard]] double tolerance() const final {
    const Index width = std::min(problem().kl + problem().ku + 1, problem().n);
    return 30 * static_cast<double>(width) * std::numeric_limits<RealPart<T>>::epsilon();
  }
};

/// Adds right-hand sides.
template <Scalar T>
class BandSystemWorkload : public BandWorkload<T> {
 protected:
  using BandWorkload<T>::BandWorkload;

  using Factors = typename BandWorkload<T>::Factors;

  /// Draws A and B, and returns LAPACK's factors of A.
  Factors draw_system(Index source, Random& random) {
    const Problem& p = this->problem();
    const std::span<T> b = b_.input(source);
    fill_uniform(b, random);
    return this->draw_matrix(source, random, [&](const Factors& factors) {
      std::vector<T> x(b.begin(), b.begin() + p.n);
      Lapack<T>::gbtrs(p.op, p.n, p.kl, p.ku, 1, factors.lu.data(), factors.pivots.data(), x.data());
      return BandWorkload<T>::far_from_overflow(x);
    });
  }

  [[nodiscard]] double error_of_solution(std::span<const T> a, Index member, Index source) const {
    if (this->info_.result(member).front() != 0) return invalid_result;
    return solution_error<T>(this->problem(), a, b_.input(source), b_.result(member));
  }

  [[nodiscard]] MatrixBatch<T> b_view() const {
    const Problem& p = this->problem();
    return MatrixBatch<T>::packed(b_.data(), p.n, p.nrhs, p.count);
  }

  Operand<T> b_ = this->template add_operand<T>(this->problem().n * this->problem().nrhs);
};

template <Scalar T>
class Gbtrf final : public BandWorkload<T> {
 public:
  Gbtrf(Rig& rig, const Case& c, Op /*op*/)
      : BandWorkload<T>(rig, {Routine::Gbtrf, c.precision, Op::NoTrans, c.m, c.n, c.kl, c.ku, 0, c.batch}) {}

 private:
  void draw(Index source, Random& random) override {
    this->draw_matrix(source, random, [](const auto& /*factors*/) { return true; });
  }
  void run(const Queue& queue) override {
    gbtrf(queue, this->ab_view(), this->pivot_view(), this->info_view());
  }
  void run_lapack(Index member) override {
    const Problem& p = this->problem();
    *this->info_.data(member) =
        Lapack<T>::gbtrf(p.m, p.n, p.kl, p.ku, this->ab_.data(member), this->pivots_.data(member));
  }
  [[nodiscard]] double error(Index member, Index source) const override {
    return this->error_of_factors(member, source);
  }
};

template <Scalar T>
class Gbtrs final : public BandSystemWorkload<T> {
 public:
  Gbtrs(Rig& rig, const Case& c, Op op)
      : BandSystemWorkload<T>(rig, {Routine::Gbtrs, c.precision, op, c.m, c.n, c.kl, c.ku, c.nrhs, c.batch}),
        matrices_(this->pool_size()) {}

 private:
  void draw(Index source, Random& random) override {
    const auto factors = this->draw_system(source, random);
    const std::span<T> ab = this->ab_.input(source);
    matrices_[source].assign(ab.begin(), ab.end());
    std::ranges::copy(factors.lu, ab.begin());
    std::ranges::copy(factors.pivots, this->pivots_.input(source).begin());
  }
  void run(const Queue& queue) override {
    gbtrs<T>(queue, this->problem().op, this->ab_view(), this->pivot_view(), this->b_view(),
             this->info_view());
  }
  void run_lapack(Index member) override {
    const Problem& p = this->problem();
    *this->info_.data(member) = Lapack<T>::gbtrs(p.op, p.n, p.kl, p.ku, p.nrhs, this->ab_.data(member),
                                                 this->pivots_.data(member), this->b_.data(member));
  }
  [[nodiscard]] double error(Index member, Index source) const override {
    return this->error_of_solution(matrices_[source], member, source);
  }

  /// The pool before it was factored.
  std::vector<std::vector<T>> matrices_;
};

template <Scalar T>
class Gbsv final : public BandSystemWorkload<T> {
 public:
  Gbsv(Rig& rig, const Case& c, Op /*op*/)
      : BandSystemWorkload<T>(
            rig, {Routine::Gbsv, c.precision, Op::NoTrans, c.m, c.n, c.kl, c.ku, c.nrhs, c.batch}) {}

 private:
  void draw(Index source, Random& random) override { this->draw_system(source, random); }
  void run(const Queue& queue) override {
    gbsv(queue, this->ab_view(), this->pivot_view(), this->b_view(), this->info_view());
  }
  void run_lapack(Index member) override {
    const Problem& p = this->problem();
    *this->info_.data(member) = Lapack<T>::gbsv(p.n, p.kl, p.ku, p.nrhs, this->ab_.data(member),
                                                this->pivots_.data(member), this->b_.data(member));
  }
  [[nodiscard]] double error(Index member, Index source) const override {
    return larger(this->error_of_factors(member, source),
                  this->error_of_solution(this->ab_.input(source), member, source));
  }
};

}  // namespace basalt::bench
