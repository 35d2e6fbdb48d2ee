#include "batch/grouped.hpp"

#include <basalt/band.hpp>
#include <basalt/blas.hpp>
#include <basalt/dense.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <vector>

#include "core/first_exception.hpp"
#include "core/misuse.hpp"

namespace basalt {
namespace {

/// Enough to fill the lanes several times over, and few enough to share among threads.
constexpr Index most_together = 64;

struct Group {
  MemberShape shape;
  std::span<const Index> members;
};

Extent pivot_extent(const VariedCall& call, const MemberShape& shape) {
  const bool has_pivots = call.is_band() || is_dense_lu(call.problem.routine);
  return {has_pivots ? std::min(shape.a.rows, shape.a.columns) : 0, 1};
}

void* address_of(const Members& members, Index member, std::size_t element_bytes) {
  const Members own = members.from_member(member, element_bytes);
  if (own.layout() == Layout::Strided) return const_cast<void*>(own.base());
  auto* const first = *static_cast<std::byte* const*>(own.base());
  return first == nullptr ? nullptr : first + own.offset() * static_cast<Index>(element_bytes);
}

/// An empty member needs no array.
void check_addresses(const Check& check, const VariedCall& call, std::span<const Group> groups) {
  const std::size_t bytes = bytes_of(call.problem.precision);
  const std::size_t real_bytes = has_imaginary_parts(call.problem.precision) ? bytes / 2 : bytes;
  const auto check_operand = [&](const ArrayNames& names, const Members& members, std::size_t element_bytes,
                                 bool is_output, const auto& extent_of) {
    std::vector<const void*> addresses;
    for (const Group& group : groups) {
      for (const Index member :
           extent_of(group.shape).is_empty() ? std::span<const Index>() : group.members) {
        addresses.push_back(address_of(members, member, element_bytes));
        if (addresses.back() == nullptr)
          refuse(to_string(call.problem.routine), names.array, fmt::format("null at member {}", member),
                 "point to an array");
        check.aligned(names.array, addresses.back(), std::min(element_bytes, real_bytes));
      }
    }
    if (is_output) check.apart(names.array, addresses);
  };
  check_operand(call.is_band() ? band_names : a_names, call.a.members, bytes, call.writes_a(),
                std::mem_fn(&MemberShape::a));
  check_operand(pivot_names, call.pivots, sizeof(Pivot), call.writes_a(),
                std::bind_front(pivot_extent, call));
  check_operand(b_names, call.b.members, bytes, call.writes_b(), std::mem_fn(&MemberShape::b));
  check_operand(c_names, call.c.members, bytes, true, std::mem_fn(&MemberShape::c));
  for (const Group& group : groups) {
    for (const Index member : group.members) {
      const auto own = [&](const VariedOperand& operand, const Extent& extent) {
        return Members(single(extent.is_empty()
                                  ? nullptr
                                  : static_cast<std::byte*>(address_of(operand.members, member, bytes))));
      };
      const Members a = own(call.a, group.shape.a);
      const Members b = own(call.b, group.shape.b);
      const Members c = own(call.c, group.shape.c);
      check.differs("c", c, "a", a);
      check.differs("c", c, "b", b);
      if (call.writes_b()) check.differs("b", b, "a", a);
    }
  }
}

/// A group's members as a batch of pointers.
template <class T>
class Gathered {
 public:
  Gathered(const Group& group, const Members& members, const Extent& extent)
      : extent_(extent), count_(std::ssize(group.members)) {
    for (Index i = 0; i < count_ && !extent.is_empty(); ++i)
      addresses_.at(i) = static_cast<T*>(address_of(members, group.members[i], sizeof(T)));
  }

  [[nodiscard]] Batch<T> batch() const {
    return count_ == 1 ? single(addresses_[0]) : pointers(addresses_.data(), count_);
  }
  [[nodiscard]] MatrixBatch<T> matrices() const {
    return {batch(), extent_.rows, extent_.columns, extent_.ld};
  }

 private:
  Extent extent_;
  Index count_;
  std::array<T*, most_together> addresses_{};
};

template <class T>
Coefficient<T> gathered(const Group& group, const Scalars& scalars, std::array<T, most_together>& values) {
  if (!scalars.is_per_member()) {
    if constexpr (std::floating_point<T>)
      return scalars.re();
    else
      return T(std::complex(scalars.re(), scalars.im()));
  }
  std::ranges::transform(group.members, values.begin(),
                         [&](Index member) { return static_cast<const T*>(scalars.members())[member]; });
  return per_member(values.data());
}

template <class T>
void run_group(const Queue& queue, const VariedCall& call, const Group& group) {
  const Problem& problem = call.problem;
  const MemberShape& shape = group.shape;
  const Gathered<T> of_a(group, call.a.members, shape.a);
  const Gathered<T> of_b(group, call.b.members, shape.b);
  const Gathered<Pivot> of_pivots(group, call.pivots, pivot_extent(call, shape));
  const MatrixBatch<T> a = of_a.matrices();
  const MatrixBatch<T> b = of_b.matrices();
  const BandBatch<T> band{a.members, a.rows, a.columns, shape.kl, shape.ku, a.ld};
  const VectorBatch<Pivot> pivots{of_pivots.batch(), pivot_extent(call, shape).rows};
  std::array<Info, most_together> info{};
  switch (problem.routine) {
    case Routine::Gbtrf:
      gbtrf(queue, band, pivots, info);
      break;
    case Routine::Gbtrs:
      gbtrs(queue, problem.op, band, pivots, b, info);
      break;
    case Routine::Gbsv:
      gbsv(queue, band, pivots, b, info);
      break;
    case Routine::Getrf:
      getrf(queue, a, pivots, info);
      break;
    case Routine::Getrs:
      getrs(queue, problem.op, a, pivots, b, info);
      break;
    case Routine::Gesv:
      gesv(queue, a, pivots, b, info);
      break;
    case Routine::Potrf:
      potrf(queue, problem.uplo, a, info);
      break;
    case Routine::Potrs:
      potrs(queue, problem.uplo, a, b, info);
      break;
    case Routine::Posv:
      posv(queue, problem.uplo, a, b, info);
      break;
    default: {
      std::array<T, most_together> alphas;
      std::array<T, most_together> betas;
      gemm(queue, problem.op, problem.op_b, gathered(group, call.alpha, alphas), a, b,
           gathered(group, call.beta, betas), Gathered<T>(group, call.c.members, shape.c).matrices());
    }
  }
  for (const auto [i, member] : std::views::enumerate(group.members)) call.info[member] = info.at(i);
}

}  // namespace

void run_grouped(const Queue& queue, const Check& check, const VariedCall& call) {
  // The largest come first, so that the last to finish are short.
  std::map<MemberShape, std::vector<Index>, std::greater<>> by_shape;
  std::vector<Index> refused;
  for (Index member = 0; member < call.problem.count; ++member) {
    const MemberShape shape = call.shape_of(member);
    (call.accepts(shape) ? by_shape[shape] : refused).push_back(member);
  }
  std::vector<Group> groups;
  for (const auto& [shape, members] : by_shape) {
    for (const auto some : std::views::chunk(std::span(members), most_together))
      groups.push_back({shape, some});
  }
  check_addresses(check, call, groups);
  for (const Index member : refused) call.info[member] = bad_sizes;

  const int threads = queue.processors();
  const auto run = [&](const Queue& on, const Group& group) {
    with_scalar(call.problem.precision, [&]<class T>() { run_group<T>(on, call, group); });
  };
  if (threads == 1 || 2 * std::ssize(groups) <= threads) {
    for (const Group& group : groups) run(queue, group);
    return;
  }
  const Queue alone = queue.forced() == nullptr ? Queue::cpu(1) : Queue::cpu(1).forcing(*queue.forced());
  FirstException exception;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (const Group& group : groups) exception.catch_from([&] { run(alone, group); });
  exception.rethrow();
}

}  // namespace basalt
