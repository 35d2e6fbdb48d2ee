// A thread that works alone on a member would touch memory far from its neighbours'. So other warps move the
// members through shared memory, a run of neighbouring entries at a time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "gpu/plan.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Where one entry lies, in every member alike.
struct Place {
  Index global;
  int staged;
  /// An entry that does not exist is fetched as zero and never stored.
  bool exists;
};

/// One array of each of a block's members. A transfer is the work of one warp.
template <class T>
class Staging {
 public:
  struct Layout {
    int stride;
    int homes;
    int entries;

    /// Members lie an odd number of `alignment` entries apart, which puts them on different banks.
    Layout(ScratchLayout& scratch, int members, int entries_each, int alignment = 1)
        : stride((ceil_div(entries_each, alignment) | 1) * alignment),
          homes(scratch.reserve<T*>(members)),
          entries(scratch.reserve<T>(members * stride)) {}
  };

  /// `home(i)` is member i's array in global memory. Sync the block before the first transfer.
  template <class Home>
  BASALT_DEVICE Staging(const Layout& layout, int members, const Home& home)
      : homes_(scratch_at<T*>(layout.homes)),
        entries_(scratch_at<T>(layout.entries)),
        stride_(layout.stride),
        members_(members) {
    if (Thread::rank() < members) homes_[Thread::rank()] = home(Thread::rank());
  }

  [[nodiscard]] BASALT_DEVICE T* home(int member) const {
    T* address = homes_[member];
    BASALT_ASSUME_GLOBAL(address);
    return address;
  }

  [[nodiscard]] BASALT_DEVICE T* staged(int member) const { return entries_ + member * stride_; }

  /// The same arrays, staged among the entries of `other`.
  [[nodiscard]] BASALT_DEVICE Staging among(const Staging& other) const {
    Staging moved = *this;
    moved.entries_ = other.entries_;
    moved.stride_ = other.stride_;
    return moved;
  }

  /// Starts copying in the entries at `locate(0)` to `locate(Entries - 1)`.
  template <int Entries, class Locate>
  BASALT_DEVICE void fetch(const Locate& locate) const {
    transfer<Entries>(
        locate, [](T* shared) { return shared; },
        [](T* global, T* shared, bool exists) { Thread::copy_async(shared, global, exists); });
  }

  template <int Entries, class Locate>
  BASALT_DEVICE void store(const Locate& locate) const {
    transfer<Entries>(
        locate, [](const T* shared) { return *shared; },
        [](T* global, T value, bool exists) {
          if (exists) *global = value;
        });
  }

 private:
  /// Long runs go in pieces, to bound the registers.
  template <int Entries, class Locate, class Read, class Move>
  BASALT_DEVICE void transfer(const Locate& locate, const Read& read, const Move& move) const {
    constexpr int pieces = ceil_div(Entries, 9 * warp_size);
    constexpr int piece = pieces == 1 ? Entries : round_up(ceil_div(Entries, pieces), warp_size);
    BASALT_NO_UNROLL
    for (int first = 0; first < Entries; first += piece) {
      transfer_piece<piece>(Entries - first, [&](int entry) { return locate(first + entry); }, read, move);
    }
  }

  /// Short runs share a warp. All reads of shared memory for a few members come first, to overlap.
  template <int Entries, class Locate, class Read, class Move>
  BASALT_DEVICE void transfer_piece(int left, const Locate& locate, const Read& read,
                                    const Move& move) const {
    constexpr int lanes = std::min(+warp_size, static_cast<int>(std::bit_ceil(unsigned{Entries})));
    constexpr int side_by_side = warp_size / lanes;
    constexpr int passes = ceil_div(Entries, lanes);
    constexpr int together = passes * sizeof(T) > 56                       ? 1
                             : side_by_side > 1 || passes * sizeof(T) > 24 ? 2
                                                                           : 4;

    // Spare lanes of the last pass move nothing, but need a place to read.
    const int lane = Warp::rank() % lanes;
    std::array<Place, passes> places;
    BASALT_UNROLL
    for (int pass = 0; pass < passes; ++pass) {
      places[pass] = locate(pass * lanes + lane < left ? pass * lanes + lane : 0);
    }

    BASALT_NO_UNROLL
    for (int first = Warp::rank() / lanes; first < members_; first += together * side_by_side) {
      std::array<T*, together> homes;
      std::array<std::array<decltype(read(entries_)), passes>, together> sources;
      BASALT_UNROLL
      for (int i = 0; i < together; ++i) {
        const int member = std::min(first + i * side_by_side, members_ - 1);
        homes[i] = home(member);
        BASALT_UNROLL
        for (int pass = 0; pass < passes; ++pass)
          sources[i][pass] = read(staged(member) + places[pass].staged);
      }
      BASALT_UNROLL
      for (int i = 0; i < together; ++i) {
        BASALT_UNROLL
        for (int pass = 0; pass < passes; ++pass) {
          if (first + i * side_by_side < members_ && pass * lanes + lane < left) {
            move(homes[i] + places[pass].global, sources[i][pass], places[pass].exists);
          }
        }
      }
    }
  }

  T** homes_;
  T* entries_;
  int stride_;
  int members_;
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
