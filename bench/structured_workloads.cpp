// Results are checked as those of the same matrix in the storage of band LU.
#include "structured_workloads.hpp"

#include <basalt/band.hpp>

#include <limits>
#include <stdexcept>
#include <vector>

#include "band_error.hpp"
#include "lapack.hpp"

namespace basalt::bench {
namespace {

template <Scalar T>
class StructuredWorkload : public Workload {
 protected:
  /// One member of the operands holds `together` of the problem's.
  StructuredWorkload(Rig& rig, const Problem& problem, Index together = 1)
      : Workload(rig, problem, system_bytes(problem) * static_cast<double>(together),
                 problem.count / together),
        together_(together) {}

  /// `a(i, j)` is asked only for entries of the band.
  template <class Entry>
  [[nodiscard]] double error_of(const Entry& a, Index nrhs, std::span<const T> b,
                                std::span<const T> x) const {
    Problem p = problem();
    p.nrhs = nrhs;
    std::vector<T> band(band_rows(p.kl, p.ku) * p.n);
    for (Index j = 0; j < p.n; ++j) {
      for (Index i = std::max<Index>(j - p.ku, 0); i <= std::min(j + p.kl, p.n - 1); ++i)
        band[entry_offset(p, i, j)] = a(i, j);
    }
    return solution_error<T>(p, band, b, x);
  }

  [[nodiscard]] std::span<Info> info_view() const {
    return {info_.data(), static_cast<std::size_t>(problem().count)};
  }
  [[nodiscard]] MatrixBatch<T> b_view() const {
    return MatrixBatch<T>::packed(b_.data(), problem().n, problem().nrhs, problem().count);
  }
  void draw_b(Index source, Random& random) {
    fill_uniform(b_.input(source), random);
    std::ranges::fill(info_.input(source), -1);
  }

  /// The largest error of a member's systems, where `a(system, i, j)` is an entry of one.
  template <class Entry>
  [[nodiscard]] double error_of_systems(Index member, Index source, const Entry& a) const {
    const Problem& p = problem();
    double largest = 0;
    for (Index system = 0; system < together_; ++system) {
      if (info_.result(member)[system] != 0) return invalid_result;
      const auto own = [&](std::span<const T> all) {
        std::vector<T> entries(p.n * p.nrhs);
        for (Index i = 0; i < std::ssize(entries); ++i) entries[i] = all[system + i * together_];
        return entries;
      };
      const auto own_a = [&](Index i, Index j) { return a(system, i, j); };
      largest = larger(largest, error_of(own_a, p.nrhs, own(b_.input(source)), own(b_.result(member))));
    }
    return largest;
  }

  Index together_;
  Operand<T> b_ = add_operand<T>(problem().n * std::max<Index>(problem().nrhs, 1) * together_);
  Operand<Info> info_ = add_operand<Info>(together_);

 private:
  static double system_bytes(const Problem& p) {
    if (p.n == 0 || p.m != p.n) throw std::invalid_argument("m must equal n, and be at least 1");
    if (p.nrhs == 0 && p.routine != Routine::Pbtrf) throw std::invalid_argument("nrhs must be at least 1");
    const Index rows = p.routine == Routine::Gbsv ? band_rows(p.kl, p.ku) : p.kl + 1;
    return static_cast<double>(p.n) * static_cast<double>((rows + 1 + p.nrhs) * sizeof(T));
  }

  [[nodiscard]] virtual Info run_lapack(Index member) = 0;

  Peer peer(const Device& device) final {
    if (device.kind != DeviceKind::Cpu || together_ > 1) return {};
    return {lapack_name(), [this, threads = device.processors] {
              for_each_member(threads, problem().count,
                              [&](Index member) { *info_.data(member) = run_lapack(member); });
            }};
  }

  [[nodiscard]] double tolerance() const final {
    return 30 * static_cast<double>(2 * problem().kl + 1) * std::numeric_limits<RealPart<T>>::epsilon();
  }
};

/// An interleaved batch is one member of the operands.
template <Scalar T>
class Gtsv final : public StructuredWorkload<T> {
 public:
  Gtsv(Rig& rig, const Case& c, bool is_interleaved)
      : StructuredWorkload<T>(
            rig,
            {Routine::Gtsv, c.precision, Op::NoTrans, c.m, c.n, 1, 1, is_interleaved ? 1 : c.nrhs, c.batch},
            is_interleaved ? c.batch : 1) {}

 private:
  void draw(Index source, Random& random) override {
    for (const Operand<T>& diagonal : diagonals_) fill_uniform(diagonal.input(source), random);
    this->draw_b(source, random);
  }

  void run(const Queue& queue) override {
    const Problem& p = this->problem();
    const auto vector = [&](const Operand<T>& operand, Index size) {
      return VectorBatch<T>{strided(operand.data(), this->together_ > 1 ? 1 : p.n, p.count), size,
                            this->together_};
    };
    const TridiagonalBatch<const T> a{vector(diagonals_[0], p.n - 1), vector(diagonals_[1], p.n),
                                      vector(diagonals_[2], p.n - 1)};
    if (this->together_ > 1) return gtsv(queue, a, vector(this->b_, p.n), this->info_view());
    gtsv(queue, a, this->b_view(), this->info_view());
  }

  Info run_lapack(Index member) override {
    return Lapack<T>::gtsv(this->problem().n, this->problem().nrhs, diagonals_[0].data(member),
                           diagonals_[1].data(member), diagonals_[2].data(member), this->b_.data(member));
  }

  [[nodiscard]] double error(Index member, Index source) const override {
    return this->error_of_systems(member, source, [&](Index system, Index i, Index j) {
      return diagonals_.at(1 + j - i).input(source)[system + std::min(i, j) * this->together_];
    });
  }

  Operand<T> add_diagonal() { return this->template add_operand<T>(this->problem().n * this->together_); }

  std::array<Operand<T>, 3> diagonals_{add_diagonal(), add_diagonal(), add_diagonal()};
};

template <Scalar T>
class InterleavedGbsv final : public StructuredWorkload<T> {
 public:
  InterleavedGbsv(Rig& rig, const Case& c)
      : StructuredWorkload<T>(rig,
                              {.routine = Routine::Gbsv,
                               .precision = c.precision,
                               .m = c.m,
                               .n = c.n,
                               .kl = c.kl,
                               .ku = c.ku,
                               .nrhs = 1,
                               .count = c.batch,
                               .unit_increments = c.batch == 1},
                              c.batch) {}

 private:
  void draw(Index source, Random& random) override {
    fill_uniform(ab_.input(source), random);
    this->draw_b(source, random);
  }

  void run(const Queue& queue) override {
    const Problem& p = this->problem();
    gbsv(queue, BandBatch<T>::interleaved(ab_.data(), p.n, p.kl, p.ku, p.count),
         VectorBatch<Pivot>::interleaved(pivots_.data(), p.n, p.count),
         VectorBatch<T>::interleaved(this->b_.data(), p.n, p.count), this->info_view());
  }

  Info run_lapack(Index member) override {
    const Problem& p = this->problem();
    return Lapack<T>::gbsv(p.n, p.kl, p.ku, 1, ab_.data(member), pivots_.data(member), this->b_.data(member));
  }

  [[nodiscard]] double error(Index member, Index source) const override {
    return this->error_of_systems(member, source, [&](Index system, Index i, Index j) {
      return ab_.input(source)[system + entry_offset(this->problem(), i, j) * this->together_];
    });
  }

  Index columns_ = this->problem().n * this->together_;
  Operand<T> ab_ =
      this->template add_operand<T>(band_rows(this->problem().kl, this->problem().ku) * columns_);
  Operand<Pivot> pivots_ = this->template add_operand<Pivot>(columns_);
};

template <Scalar T>
class BandCholesky final : public StructuredWorkload<T> {
 public:
  BandCholesky(Rig& rig, const Case& c, Routine routine, Uplo uplo)
      : StructuredWorkload<T>(rig, {.routine = routine,
                                    .precision = c.precision,
                                    .m = c.m,
                                    .n = c.n,
                                    .kl = c.kl,
                                    .ku = c.kl,
                                    .nrhs = routine == Routine::Pbtrf ? 0 : c.nrhs,
                                    .count = c.batch,
                                    .uplo = uplo}),
        matrices_(this->pool_size()) {}

 private:
  /// Of entry (i, j), or of its mirror image.
  [[nodiscard]] Index offset(Index i, Index j) const {
    const Problem& p = this->problem();
    const Index apart = std::abs(i - j);
    return p.uplo == Uplo::Lower ? apart + std::min(i, j) * (p.kl + 1)
                                 : p.kl - apart + std::max(i, j) * (p.kl + 1);
  }

  void draw(Index source, Random& random) override {
    const Problem& p = this->problem();
    const std::span<T> ab = ab_.input(source);
    fill_uniform(ab, random);
    for (Index j = 0; j < p.n; ++j)
      ab[offset(j, j)] = std::real(ab[offset(j, j)]) + static_cast<RealPart<T>>(3 * p.kl + 2);
    matrices_[source].assign(ab.begin(), ab.end());
    if (p.routine == Routine::Pbtrs) Lapack<T>::pbtrf(p.uplo, p.n, p.kl, ab.data());
    this->draw_b(source, random);
  }

  void run(const Queue& queue) override {
    const Problem& p = this->problem();
    const auto a = HermitianBandBatch<T>::packed(ab_.data(), p.n, p.kl, p.count);
    if (p.routine == Routine::Pbtrf) pbtrf(queue, p.uplo, a, this->info_view());
    if (p.routine == Routine::Pbtrs) pbtrs(queue, p.uplo, a, this->b_view(), this->info_view());
    if (p.routine == Routine::Pbsv) pbsv(queue, p.uplo, a, this->b_view(), this->info_view());
  }

  Info run_lapack(Index member) override {
    const Problem& p = this->problem();
    const Info info = p.routine == Routine::Pbtrs ? 0 : Lapack<T>::pbtrf(p.uplo, p.n, p.kl, ab_.data(member));
    if (p.nrhs > 0) Lapack<T>::pbtrs(p.uplo, p.n, p.kl, p.nrhs, ab_.data(member), this->b_.data(member));
    return info;
  }

  /// A factor alone is judged by LAPACK's solve with it.
  [[nodiscard]] double error(Index member, Index source) const override {
    const Problem& p = this->problem();
    if (this->info_.result(member).front() != 0) return invalid_result;
    std::vector<T> x(std::from_range, this->b_.result(member));
    if (p.nrhs == 0) Lapack<T>::pbtrs(p.uplo, p.n, p.kl, 1, ab_.result(member).data(), x.data());
    const auto a = [&](Index i, Index j) {
      const T stored = matrices_[source][offset(i, j)];
      return (i > j) == (p.uplo == Uplo::Lower) ? stored : static_cast<T>(conjugate(Wide<T>(stored)));
    };
    return this->error_of(a, std::max<Index>(p.nrhs, 1), this->b_.input(source), x);
  }

  Operand<T> ab_ = this->template add_operand<T>((this->problem().kl + 1) * this->problem().n);
  /// The pool before it was factored.
  std::vector<std::vector<T>> matrices_;
};

}  // namespace

std::unique_ptr<Workload> make_structured_workload(Rig& rig, const Case& row) {
  return with_scalar(row.precision, [&]<class T>() -> std::unique_ptr<Workload> {
    if (row.routine == "gtsv" || row.routine == "gtsv_interleaved")
      return std::make_unique<Gtsv<T>>(rig, row, row.routine != "gtsv");
    if (row.routine == "gbsv_interleaved") return std::make_unique<InterleavedGbsv<T>>(rig, row);
    for (const Routine routine : {Routine::Pbtrf, Routine::Pbtrs, Routine::Pbsv}) {
      const std::string name(to_string(routine));
      if (row.routine == name || row.routine == name + "_l" || row.routine == name + "_u")
        return std::make_unique<BandCholesky<T>>(rig, row, routine,
                                                 row.routine.ends_with("_u") ? Uplo::Upper : Uplo::Lower);
    }
    return nullptr;
  });
}

}  // namespace basalt::bench
