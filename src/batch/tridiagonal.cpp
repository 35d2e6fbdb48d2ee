#include <basalt/band.hpp>

#include <algorithm>

#include "batch/check.hpp"

namespace basalt {
namespace {

constexpr ArrayNames lower_names{"dl", "inc_dl", "stride_dl", "a.lower.count"};
constexpr ArrayNames diagonal_names{"d", "inc_d", "stride_d", "a.diagonal.count"};
constexpr ArrayNames upper_names{"du", "inc_du", "stride_du", "a.upper.count"};

/// A vector is checked as one row, with the increment for its leading dimension.
template <class T>
Operand checked_vector(const Check& check, const ArrayNames& names, const VectorBatch<T>& vector,
                       Index size) {
  check.arrays(names, {vector.members, 1, size, vector.increment}, "the least increment",
               std::is_const_v<T> ? Access::Read : Access::Write);
  return {size > 0 ? Members(vector.members) : Members(), vector.increment};
}

/// `checked_b(check)` gives B. The checks come in the order of LAPACK's arguments.
template <class T, class CheckedB>
void run_gtsv(const Queue& queue, const TridiagonalBatch<const T>& a, Index nrhs, const CheckedB& checked_b,
              std::span<Info> info) {
  const Index count = a.diagonal.members.count;
  const Index n = a.diagonal.size;
  const Index beside = std::max<Index>(n - 1, 0);
  const Check check(queue, Routine::Gtsv, count);
  check.size("n", n);
  check.size("nrhs", nrhs, std::numeric_limits<Index>::max());
  check.equal("a.lower.size", a.lower.size, beside, "max(0, n - 1)");
  check.equal("a.upper.size", a.upper.size, beside, "max(0, n - 1)");
  TridiagonalCall call{.problem = {Routine::Gtsv, precision_of<T>, Op::NoTrans, n, n, 1, 1, nrhs, count},
                       .lower = checked_vector(check, lower_names, a.lower, beside),
                       .diagonal = checked_vector(check, diagonal_names, a.diagonal, n),
                       .upper = checked_vector(check, upper_names, a.upper, beside),
                       .b = checked_b(check),
                       .info = info.data()};
  check.info(info);
  check.count();

  if (count == 0) return;
  if (n == 0) return queue.backend().set_to_zero(call.info, static_cast<std::size_t>(count) * sizeof(Info));
  if (nrhs == 0) call.b = call.diagonal;
  queue.backend().run(call, chosen_variant(queue, call.problem));
}

}  // namespace

template <class T>
void gtsv(const Queue& queue, const Input<TridiagonalBatch, T>& a, const MatrixBatch<T>& b,
          std::span<Info> info) {
  const auto checked_b = [&](const Check& check) {
    check.right_hand_sides(b, a.diagonal.size);
    return Operand{Members(b.members), 1, b.ld};
  };
  run_gtsv<T>(queue, a, b.columns, checked_b, info);
}

template <class T>
void gtsv(const Queue& queue, const Input<TridiagonalBatch, T>& a, const VectorBatch<T>& b,
          std::span<Info> info) {
  const auto checked_b = [&](const Check& check) {
    check.equal("b.size", b.size, a.diagonal.size, "n");
    return checked_vector(check, {"b", "inc_b", "stride_b", "b.count"}, b, b.size);
  };
  run_gtsv<T>(queue, a, 1, checked_b, info);
}

#define BASALT_INSTANTIATE(T)                                                                \
  template void gtsv(const Queue&, const Input<TridiagonalBatch, T>&, const MatrixBatch<T>&, \
                     std::span<Info>);                                                       \
  template void gtsv(const Queue&, const Input<TridiagonalBatch, T>&, const VectorBatch<T>&, std::span<Info>);
BASALT_INSTANTIATE(float)
BASALT_INSTANTIATE(double)
BASALT_INSTANTIATE(std::complex<float>)
BASALT_INSTANTIATE(std::complex<double>)

}  // namespace basalt
