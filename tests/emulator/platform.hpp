// The platform that gpu/team.hpp describes, on the emulator. The build sets BASALT_EMULATED_WARP_SIZE.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <type_traits>

#include "core/portable.hpp"
#include "emulator/machine.hpp"

#define BASALT_DEVICE inline

namespace basalt {
inline namespace BASALT_TARGET {

inline constexpr int warp_size = BASALT_EMULATED_WARP_SIZE;
using LaneMask = std::conditional_t<warp_size == 32, std::uint32_t, std::uint64_t>;
inline constexpr bool starts_every_block = false;
/// So the two widths between them run both forms of a product.
inline constexpr bool has_matrix_unit = warp_size == 32;

struct Thread {
  static int rank() { return emulator::place.rank; }
  static int block_size() { return emulator::place.block_size; }
  static Index block() { return emulator::place.block; }
  static Index blocks() { return emulator::place.blocks; }
  static std::byte* scratch() { return emulator::place.scratch; }

  static void sync_block() { emulator::sync_block(); }
  static void sync_warp() { emulator::sync_warp(); }
  static void sync_grid() { emulator::sync_grid(); }
  static std::uint32_t shuffle(std::uint32_t word, int lane) { return emulator::shuffle(word, lane); }
  static LaneMask ballot(bool condition) { return static_cast<LaneMask>(emulator::ballot(condition)); }
  static std::uint32_t warp_max(std::uint32_t word) { return emulator::warp_max(word); }

  static void multiply_accumulate(double& c0, double& c1, double a0, double& c2, double& c3, double a1,
                                  double b) {
    const std::array sums = emulator::multiply_accumulate({c0, c1, c2, c3}, {a0, a1, b});
    c0 = sums[0];
    c1 = sums[1];
    c2 = sums[2];
    c3 = sums[3];
  }

  template <class T>
  static void copy_async(T* to, const T* from, bool wanted) {
    emulator::copy_async(to, from, sizeof(T), wanted);
  }
  static void commit_copies() { emulator::commit_copies(); }
  template <int Pending>
  static void wait_copies() {
    emulator::wait_copies(Pending);
  }
};

/// What the handle of an emulated stream points to: the source of its launches' seeds.
using Seeds = std::mt19937;

template <class Kernel>
void launch(const Stream& stream, const Grid& grid, const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  const auto seed = static_cast<std::uint32_t>((*static_cast<Seeds*>(stream.handle))());
  emulator::run({grid, warp_size, Kernel::max_threads, seed, [&kernel] { kernel(); }});
}

}  // namespace BASALT_TARGET
}  // namespace basalt
