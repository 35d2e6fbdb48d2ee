// What a GPU platform supplies, so that the kernels in this folder compile unchanged for each. The build
// names the platform's header in BASALT_GPU_PLATFORM. It defines, in basalt::BASALT_TARGET:
//
//   BASALT_DEVICE                 marks an inline function that kernels call
//   warp_size, LaneMask           32 or 64, and an unsigned type with a bit a lane
//   starts_every_block            whether a grid of under 2^31 blocks is started whole, so that none loops
//   has_matrix_unit               whether Thread has multiply_accumulate; only device code may depend on it
//   struct Thread                 the calling thread's place in the launch, with static functions:
//     rank(), block_size()          within its block
//     block(), blocks()             within the grid
//     scratch()                     the block's shared memory, aligned to 16 bytes; a warp operation
//     sync_block(), sync_warp()     barriers that also order memory
//     sync_grid()                   the same for all threads of a grid that `runs_at_once`
//     shuffle(word, lane)           another lane's std::uint32_t; `lane` counts modulo warp_size
//     ballot(condition)             the LaneMask of the lanes where it holds
//     warp_max(word)                the largest std::uint32_t of the warp
//     copy_async(to, from, wanted)  starts copying one T from global to shared memory; writes zeros and
//                                   reads nothing if not `wanted`
//     commit_copies()               closes this thread's current group of copies
//     wait_copies<Pending>()        completes all but its latest `Pending` groups; others see them after
//                                   a sync
//     multiply_accumulate(c0, c1, a0, c2, c3, a1, b)
//                                   C += A B in double, for a 16 x 4 A and a 4 x 8 B. Lane 4 g + t holds
//                                   b = B(t, g), a0 = A(g, t), c0 = C(g, 2 t) and c1 = C(g, 2 t + 1);
//                                   a1, c2 and c3 lie eight rows further down
//   launch(stream, grid, kernel)  runs `kernel()`, a const call on a trivially copyable object, in each
//                                 thread. Kernel::max_threads bounds grid.threads. Kernel::min_blocks, if
//                                 there is one, asks that so many such blocks fit in a multiprocessor.
//
// Every lane of a warp takes part in each warp operation, and only the syncs order memory.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "gpu/grid.hpp"

#include BASALT_GPU_PLATFORM

namespace basalt {
inline namespace BASALT_TARGET {

/// A warp as a team.
struct Warp {
  static BASALT_DEVICE int rank() { return Thread::rank() & (warp_size - 1); }
  static BASALT_DEVICE int size() { return warp_size; }
  static BASALT_DEVICE void sync() { Thread::sync_warp(); }

  template <class T>
  static BASALT_DEVICE T shuffle(T value, int lane) {
    std::array<std::uint32_t, sizeof(T) / sizeof(std::uint32_t)> words{};
    memcpy(words.data(), &value, sizeof(T));
    BASALT_UNROLL
    for (std::uint32_t& word : words) word = Thread::shuffle(word, lane);
    memcpy(static_cast<void*>(&value), words.data(), sizeof(T));
    return value;
  }

  /// Which warp of its block this is. The shuffle shows the compiler that the lanes agree, and so branch
  /// alike.
  static BASALT_DEVICE int index() { return shuffle(Thread::rank() / warp_size, 0); }

  /// `combine` is commutative.
  template <class T, class Combine>
  static BASALT_DEVICE T reduce(T value, Combine combine) {
    sync();
    BASALT_UNROLL
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      value = combine(value, shuffle(value, rank() ^ distance));
    }
    return value;
  }
};

/// Every lane gets the same bits of the sum over the lanes that are multiples of `Spacing` from it.
template <int Size, int Spacing = 1, class T>
BASALT_DEVICE T sum_of_lanes(T value) {
  BASALT_UNROLL
  for (int distance = Spacing; distance < Size; distance *= 2)
    value = value + Warp::shuffle(value, Warp::rank() ^ distance);
  return value;
}

/// A block of whole warps as a team. Its reductions use the start of the scratch.
struct Block {
  static constexpr int largest_reduced_bytes = 16;

  static constexpr int scratch_bytes(int threads) { return threads / warp_size * largest_reduced_bytes; }

  static BASALT_DEVICE int rank() { return Thread::rank(); }
  static BASALT_DEVICE int size() { return Thread::block_size(); }
  static BASALT_DEVICE void sync() { Thread::sync_block(); }

  template <class T, class Combine>
  static BASALT_DEVICE T reduce(T value, Combine combine) {
    static_assert(sizeof(T) <= largest_reduced_bytes);
    value = Warp::reduce(value, combine);
    if (size() == warp_size) return value;
    auto* of_warp = reinterpret_cast<T*>(Thread::scratch());
    if (Warp::rank() == 0) of_warp[rank() / warp_size] = value;
    sync();
    value = of_warp[0];
    for (int warp = 1; warp < size() / warp_size; ++warp) value = combine(value, of_warp[warp]);
    sync();
    return value;
  }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
