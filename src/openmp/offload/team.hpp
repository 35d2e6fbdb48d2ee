// The threads of one OpenMP team, in standard OpenMP. A library is built either for GPUs or for devices on
// the host's own processor, whose teams have few threads.
#pragma once

#include <omp.h>

#include <array>
#include <cstddef>

#include "core/portable.hpp"
#include "openmp/offload.hpp"

namespace basalt::openmp {

#ifdef BASALT_OFFLOAD_TO_GPUS
inline constexpr bool on_gpus = true;
#else
inline constexpr bool on_gpus = false;
#endif

BASALT_INLINE void sync_team() {
#pragma omp barrier
}

/// A team of any size up to `full_team`, for the general kernels.
class Team {
 public:
  struct alignas(16) Slot {
    std::array<std::byte, 16> bytes;
  };
  using Scratch = std::array<Slot, full_team>;

  BASALT_INLINE explicit Team(Scratch& scratch) : scratch_(&scratch) {}

  static BASALT_INLINE int rank() { return omp_get_thread_num(); }
  static BASALT_INLINE int size() { return omp_get_num_threads(); }
  static BASALT_INLINE void sync() { sync_team(); }

  template <class T, class Combine>
  [[nodiscard]] BASALT_INLINE T reduce(T value, Combine combine) const {
    static_assert(sizeof(T) <= sizeof(Slot));
    auto* values = reinterpret_cast<T*>(scratch_->data());
    values[rank()] = value;
    sync();
    for (int left = size(); left > 1; left = (left + 1) / 2) {
      const int partner = rank() + (left + 1) / 2;
      if (partner < left) values[rank()] = value = combine(value, values[partner]);
      sync();
    }
    value = values[0];
    sync();
    return value;
  }

 private:
  Scratch* scratch_;
};

/// The other kernels are written for exactly `Lanes` lanes: a thread each on a GPU, and otherwise shared
/// among the threads that there are.
template <int Lanes = full_team, class Function>
BASALT_INLINE void for_each_lane(const Function& function) {
  if constexpr (on_gpus) {
    const int lane = Team::rank();
    __builtin_assume(0 <= lane && lane < Lanes);
    function(lane);
  } else {
    for (int lane = Team::rank(); lane < Lanes; lane += Team::size()) function(lane);
  }
}

/// Moves a pointer into global memory. Left to itself, clang would keep the offset of each load of an
/// unrolled loop in registers, and a GPU would then hold too few teams to keep its memory busy.
template <class T>
BASALT_INLINE void advance(T*& pointer, Index step) {
#ifdef __NVPTX__
  auto* moved = (__attribute__((address_space(1))) T*)pointer + step;
  asm("" : "+l"(moved));
  pointer = (T*)moved;
#else
  pointer += step;
#endif
}

/// What a lane keeps from one `for_each_lane` to the next.
template <class T>
class PerLane {
 public:
  BASALT_INLINE T& operator[](int lane) { return values_[on_gpus ? 0 : lane]; }

 private:
  std::array<T, on_gpus ? 1 : full_team> values_;
};

}  // namespace basalt::openmp
