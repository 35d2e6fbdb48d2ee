#include "blas_workload.hpp"

#include <basalt/blas.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

#include "blas_peers.hpp"
#include "error.hpp"
#include "lapack.hpp"
#include "parallel.hpp"

namespace basalt::bench {
namespace {

template <Scalar T>
class BlasWorkload final : public Workload {
 public:
  BlasWorkload(Rig& rig, const BlasCase& blas)
      : Workload(rig, blas.problem(),
                 static_cast<double>(blas.a.size() + blas.b.size() + blas.c.size()) * sizeof(T)),
        blas_(blas),
        expected_(pool_size()) {}

 private:
  void draw(Index source, Random& random) override {
    for (const Operand<T>& operand : {a_, b_, c_}) fill_uniform(operand.input(source), random);
    if (blas_.routine == Routine::Trsm) make_diagonal_dominant(a_.input(source));
    expected_[source].assign(c_.input(source).begin(), c_.input(source).end());
    run_cblas(blas_, a_.input(source).data(), b_.input(source).data(), expected_[source].data());
  }

  /// The inverse of a random triangle grows exponentially with its order.
  void make_diagonal_dominant(std::span<T> a) const {
    const Index order = blas_.a.rows;
    for (T& entry : a) entry /= static_cast<RealPart<T>>(2 * order);
    for (Index i = 0; i < order; ++i) a[i + i * order] += RealPart<T>{1.25};
  }

  void run(const Queue& queue) override {
    const auto matrices = [&](const Operand<T>& operand, Shape shape) {
      return MatrixBatch<T>::packed(operand.data(), shape.rows, shape.columns, blas_.count);
    };
    const auto vectors = [](const MatrixBatch<T>& columns) {
      return VectorBatch<T>{columns.members, columns.rows};
    };
    const MatrixBatch<T> a = matrices(a_, blas_.a);
    const MatrixBatch<T> b = matrices(b_, blas_.b);
    const MatrixBatch<T> c = matrices(c_, blas_.c);
    const RealPart<T> alpha = BlasCase::alpha;
    const RealPart<T> beta = BlasCase::beta;
    switch (blas_.routine) {
      case Routine::Gemm:
        return gemm(queue, blas_.op, blas_.op_b, alpha, a, b, beta, c);
      case Routine::Gemv:
        return gemv(queue, blas_.op, alpha, a, vectors(b), beta, vectors(c));
      case Routine::Geru:
        return geru(queue, alpha, vectors(a), vectors(b), c);
      case Routine::Gerc:
        return gerc(queue, alpha, vectors(a), vectors(b), c);
      case Routine::Symm:
        return symm(queue, blas_.side, blas_.uplo, alpha, a, b, beta, c);
      case Routine::Hemm:
        return hemm(queue, blas_.side, blas_.uplo, alpha, a, b, beta, c);
      case Routine::Syrk:
        return syrk(queue, blas_.uplo, blas_.op, alpha, a, beta, c);
      case Routine::Herk:
        return herk(queue, blas_.uplo, blas_.op, alpha, a, beta, c);
      case Routine::Trmm:
        return trmm(queue, blas_.side, blas_.uplo, blas_.op, blas_.diag, alpha, a, c);
      case Routine::Trsm:
        return trsm(queue, blas_.side, blas_.uplo, blas_.op, blas_.diag, alpha, a, c);
      case Routine::Copy:
        return copy(queue, vectors(a), vectors(c));
      case Routine::Transpose:
        return transpose(queue, blas_.op, a, c);
      default:
        return transpose(queue, blas_.op, c);
    }
  }

  Peer peer(const Device& device) override {
    if (device.kind == DeviceKind::OpenMp) return {};
    if (device.kind == DeviceKind::Cuda)
      return {"cublas", cublas_call(blas_, a_.data(), b_.data(), c_.data())};
    const int threads = device.processors;
    if (blas_.only_moves()) return {"memcpy", [=, this] { copy_bytes(threads); }, false};
    return {lapack_name(), [threads, blas = blas_, a = a_.data(), b = b_.data(), c = c_.data()] {
              for_each_member(threads, blas.count, [&](Index i) {
                run_cblas(blas, a + i * blas.a.size(), b + i * blas.b.size(), c + i * blas.c.size());
              });
            }};
  }

  /// One call a thread, whatever the size of a member.
  void copy_bytes(int threads) const {
    const Index size = blas_.c.size() * blas_.count;
    for_each_member(threads, threads, [&](Index part) {
      const Index first = size * part / threads;
      std::memcpy(c_.data() + first, a_.data() + first, (size * (part + 1) / threads - first) * sizeof(T));
    });
  }

  [[nodiscard]] double error(Index member, Index source) const override {
    const std::span<const T> result = c_.result(member);
    double difference = 0;
    double scale = 1;
    for (std::size_t i = 0; i < result.size(); ++i) {
      difference = larger(difference, magnitude(result[i] - expected_[source][i]));
      scale = larger(scale, magnitude(expected_[source][i]));
    }
    return difference / scale;
  }

  [[nodiscard]] double tolerance() const override {
    return 30 * std::sqrt(static_cast<double>(blas_.depth())) * std::numeric_limits<RealPart<T>>::epsilon();
  }

  BlasCase blas_;
  Operand<T> a_ = add_operand<T>(blas_.a.size());
  Operand<T> b_ = add_operand<T>(blas_.b.size());
  Operand<T> c_ = add_operand<T>(blas_.c.size());
  /// What CBLAS makes of each member of the pool.
  std::vector<std::vector<T>> expected_;
};

}  // namespace

std::unique_ptr<Workload> make_blas_workload(Rig& rig, const BlasCase& blas) {
  return with_scalar(blas.precision, [&]<class T>() -> std::unique_ptr<Workload> {
    return std::make_unique<BlasWorkload<T>>(rig, blas);
  });
}

}  // namespace basalt::bench
