#include <basalt/band.hpp>

#include <algorithm>

#include "batch/check.hpp"
#include "batch/instantiate.hpp"

namespace basalt {
namespace {

constexpr ArrayNames lower_names{"dl", "inc_dl", "stride_dl", "a.lower.count"};
constexpr ArrayNames diagonal_names{"d", "inc_d", "stride_d", "a.diagonal.count"};
constexpr ArrayNames upper_names{"du", "inc_du", "stride_du", "a.upper.count"};

/// The checks come in the order of LAPACK's arguments.
template <class T, template <class> class View>
void run_gtsv(const Queue& queue, const TridiagonalBatch<const T>& a, const View<T>& b,
              std::span<Info> info) {
  const Index nrhs = columns_of(b);
  const Index count = a.diagonal.members.count;
  const Index n = a.diagonal.size;
  const Index beside = std::max<Index>(n - 1, 0);
  const Check check(queue, Routine::Gtsv, count);
  check.size("n", n);
  check.size("nrhs", nrhs, std::numeric_limits<Index>::max());
  check.equal("a.lower.size", a.lower.size, beside, "max(0, n - 1)");
  check.equal("a.upper.size", a.upper.size, beside, "max(0, n - 1)");
  check.vector(lower_names, a.lower, Access::Read);
  check.vector(diagonal_names, a.diagonal, Access::Read);
  check.vector(upper_names, a.upper, Access::Read);
  check.right_hand_sides(b, n);
  for (const auto& [name, vector] : {std::pair{"dl", a.lower}, {"d", a.diagonal}, {"du", a.upper}}) {
    if (nrhs > 0) check.differs("b", operand_of(b).members, name, operand_of(vector).members);
  }
  check.info(info);
  check.count();

  if (count == 0) return;
  if (n == 0) return queue.backend().report_success(info.data(), count);
  const TridiagonalCall call{
      .problem = {Routine::Gtsv, precision_of<T>, Op::NoTrans, n, n, 1, 1, nrhs, count},
      .lower = operand_of(a.lower),
      .diagonal = operand_of(a.diagonal),
      .upper = operand_of(a.upper),
      .b = nrhs == 0 ? operand_of(a.diagonal) : operand_of(b),
      .info = info.data()};
  queue.backend().run(call, chosen_variant(queue, call.problem));
}

}  // namespace

template <class T>
void gtsv(const Queue& queue, const Input<TridiagonalBatch, T>& a, const MatrixBatch<T>& b,
          std::span<Info> info) {
  run_gtsv(queue, a, b, info);
}

template <class T>
void gtsv(const Queue& queue, const Input<TridiagonalBatch, T>& a, const VectorBatch<T>& b,
          std::span<Info> info) {
  run_gtsv(queue, a, b, info);
}

#define BASALT_INSTANTIATE(T)                                                                \
  template void gtsv(const Queue&, const Input<TridiagonalBatch, T>&, const MatrixBatch<T>&, \
                     std::span<Info>);                                                       \
  template void gtsv(const Queue&, const Input<TridiagonalBatch, T>&, const VectorBatch<T>&, std::span<Info>);
BASALT_FOR_EACH_SCALAR(BASALT_INSTANTIATE)

}  // namespace basalt
