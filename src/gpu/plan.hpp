// From a problem and a variant to a launch. A kernel is a struct with
//   static std::optional<Grid> grid(problem, variant)   empty if the problem is outside its size class
//   a constructor from (call, variant), max_threads, and operator()
#pragma once

#include <basalt/error.hpp>

#include <optional>

#include "core/calls.hpp"
#include "gpu/team.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

template <class Call>
struct PlanFor {
  Grid grid;
  void (*start)(const Stream&, const Grid&, const Call&, const Variant&);
};

using Plan = PlanFor<BandCall>;

template <class Kernel, class Call>
void start_kernel(const Stream& stream, const Grid& grid, const Call& call, const Variant& variant) {
  launch(stream, grid, Kernel(call, variant));
}

template <class Kernel, class Call = BlasCall>
std::optional<PlanFor<Call>> plan_kernel(const Problem& problem, const Variant& variant) {
  const std::optional<Grid> grid = Kernel::grid(problem, variant);
  if (!grid) return std::nullopt;
  return PlanFor<Call>{*grid, start_kernel<Kernel, Call>};
}

/// Plans the first of the size classes that holds the problem.
template <class Call, class... Kernels>
std::optional<PlanFor<Call>> first_fitting(const Problem& problem, const Variant& variant) {
  std::optional<PlanFor<Call>> found;
  static_cast<void>(((found = plan_kernel<Kernels, Call>(problem, variant)) || ...));
  return found;
}

/// A call gets here only with a variant that supports it, so this throws only if Basalt is at fault.
template <class Planned, class Call>
void start(const std::optional<Planned>& plan, const Stream& stream, const Call& call,
           const Variant& variant) {
  if (!plan) throw Error(Error::Kind::Unavailable, "the chosen kernel cannot run this problem");
  plan->start(stream, plan->grid, call, variant);
}

template <class Int>
constexpr Int ceil_div(Int count, std::type_identity_t<Int> per_group) {
  return (count + per_group - 1) / per_group;
}

constexpr int round_up(int value, int multiple) { return ceil_div(value, multiple) * multiple; }

/// Cuts a block's scratch into arrays. The host runs the same cuts to learn the size.
class ScratchLayout {
 public:
  /// Returns the array's offset in bytes.
  template <class T>
  constexpr int reserve(int elements) {
    const int offset = bytes_;
    bytes_ += round_up(elements * static_cast<int>(sizeof(T)), alignment);
    return offset;
  }

  [[nodiscard]] constexpr int bytes() const { return bytes_; }

 private:
  static constexpr int alignment = 16;

  int bytes_ = 0;
};

template <class T>
BASALT_DEVICE T* scratch_at(int offset) {
  return reinterpret_cast<T*>(Thread::scratch() + offset);
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
