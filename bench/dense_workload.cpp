#include "dense_workload.hpp"

#include <basalt/dense.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "dense_error.hpp"
#include "dense_peers.hpp"
#include "error.hpp"
#include "lapack.hpp"
#include "parallel.hpp"

namespace basalt::bench {
namespace {

template <Scalar T>
class DenseWorkload final : public Workload {
 public:
  DenseWorkload(Rig& rig, const DenseCase& dense)
      : Workload(rig, dense.problem(),
                 static_cast<double>(dense.a.size() + dense.b.size() + 2 * dense.steps) * sizeof(T)),
        dense_(dense),
        unfactored_(pool_size()) {}

 private:
  [[nodiscard]] Index most_steps() const { return std::min(dense_.a.rows, dense_.a.columns); }
  /// A solve with given factors is asked for none.
  [[nodiscard]] bool sets_info() const {
    return dense_.is(Routine::Gels) ||
           (!dense_.has_reflectors() && !dense_.is(Routine::Getrs, Routine::Potrs));
  }

  void draw(Index source, Random& random) override {
    const std::span<T> a = a_.input(source);
    for (const Operand<T>& operand : {a_, b_, tau_}) fill_uniform(operand.input(source), random);
    if (dense_.is_cholesky()) make_positive_definite(a, dense_.a.rows);
    // In single precision, some of many random square matrices would be judged rank deficient.
    for (Index j = 0; j < most_steps() && dense_.is(Routine::Gels); ++j)
      a[j + j * dense_.a.rows] += 2 * std::sqrt(static_cast<RealPart<T>>(most_steps()));
    // Outputs start as junk, so that one left unwritten is noticed.
    std::ranges::fill(pivots_.input(source), -1);
    if (const std::optional<DenseCase> earlier = dense_.factorisation()) {
      if (!dense_.has_reflectors()) unfactored_[source].assign(a.begin(), a.end());
      run_lapack<T>(*earlier, {a.data(), nullptr, tau_.input(source).data(), pivots_.input(source).data(),
                               info_.input(source).data()});
    }
    info_.input(source).front() = sets_info() ? -1 : 0;
  }

  void run(const Queue& queue) override {
    const Index count = dense_.count;
    const auto a = MatrixBatch<T>::packed(a_.data(), dense_.a.rows, dense_.a.columns, count);
    const auto b = MatrixBatch<T>::packed(b_.data(), dense_.b.rows, dense_.b.columns, count);
    const auto pivots = VectorBatch<Pivot>::packed(pivots_.data(), most_steps(), count);
    const VectorBatch<T> tau{strided(tau_.data(), most_steps(), count), dense_.steps};
    const std::span info(info_.data(), count);
    switch (dense_.routine) {
      case Routine::Getrf:
        return getrf(queue, a, pivots, info);
      case Routine::Getrs:
        return getrs(queue, dense_.op, a, pivots, b);
      case Routine::Gesv:
        return gesv(queue, a, pivots, b, info);
      case Routine::Getri:
        return getri(queue, a, pivots, info);
      case Routine::Inverse:
        return inverse(queue, a, b, info);
      case Routine::Potrf:
        return potrf(queue, dense_.uplo, a, info);
      case Routine::Potrs:
        return potrs(queue, dense_.uplo, a, b);
      case Routine::Posv:
        return posv(queue, dense_.uplo, a, b, info);
      case Routine::Geqrf:
        return geqrf(queue, a, tau);
      case Routine::Gelqf:
        return gelqf(queue, a, tau);
      case Routine::Unmqr:
        return unmqr(queue, dense_.side, dense_.op, a, tau, b);
      case Routine::Unmlq:
        return unmlq(queue, dense_.side, dense_.op, a, tau, b);
      case Routine::Ungqr:
        return ungqr(queue, a, tau);
      case Routine::Unglq:
        return unglq(queue, a, tau);
      default:
        return gels(queue, dense_.op, a, b, info);
    }
  }

  template <class Element>
  [[nodiscard]] DenseArrays<Element> arrays(Index member) const {
    return {a_.data(member), b_.data(member), tau_.data(member), pivots_.data(member), info_.data(member)};
  }

  Peer peer(const Device& device) override {
    if (device.kind == DeviceKind::OpenMp) return {};
    if (device.kind == DeviceKind::Cuda) return cuda_dense_peer(dense_, arrays<void>(0));
    return {lapack_name(), [this, threads = device.processors] {
              for_each_member(threads, dense_.count,
                              [&](Index member) { run_lapack(dense_, arrays<T>(member)); });
            }};
  }

  [[nodiscard]] double error(Index member, Index source) const override {
    if (info_.result(member).front() != 0) return invalid_result;
    const std::vector<T>& unfactored = unfactored_[source];
    return dense_error(dense_,
                       {unfactored.empty() ? Values(a_.input(source)) : Values(std::span(unfactored)),
                        b_.input(source),
                        tau_.input(source),
                        {}},
                       {a_.result(member), b_.result(member), tau_.result(member), pivots_.result(member)});
  }

  [[nodiscard]] double tolerance() const override {
    return 30 * std::sqrt(static_cast<double>(std::max(dense_.a.rows, dense_.a.columns))) *
           std::numeric_limits<RealPart<T>>::epsilon();
  }

  DenseCase dense_;
  Operand<T> a_ = add_operand<T>(dense_.a.size());
  Operand<Pivot> pivots_ = add_operand<Pivot>(most_steps());
  Operand<Info> info_ = add_operand<Info>(1);
  Operand<T> b_ = add_operand<T>(dense_.b.size());
  Operand<T> tau_ = add_operand<T>(most_steps());
  /// For each member of the pool whose LU or Cholesky factors the routine takes.
  std::vector<std::vector<T>> unfactored_;
};

}  // namespace

std::unique_ptr<Workload> make_dense_workload(Rig& rig, const DenseCase& dense) {
  return with_scalar(dense.precision, [&]<class T>() -> std::unique_ptr<Workload> {
    return std::make_unique<DenseWorkload<T>>(rig, dense);
  });
}

}  // namespace basalt::bench
