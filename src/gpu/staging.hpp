// A thread that works alone on a member would touch memory far from its neighbours'. So its warp moves the
// members through shared memory together, a run of neighbouring entries at a time.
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

/// One array of each of a warp's members.
template <class T>
class Staging {
 public:
  struct Layout {
    int homes = 0;
    int entries = 0;
    int stride = 0;

    Layout() = default;
    // An odd stride puts the members on different banks.
    Layout(ScratchLayout& scratch, int members, int entries_each)
        : homes(scratch.reserve<T*>(members)),
          entries(scratch.reserve<T>(members * (entries_each | 1))),
          stride(entries_each | 1) {}
  };

  /// `home(i)` is member i's array in global memory. Sync the warp before the first transfer.
  template <class Home>
  BASALT_DEVICE Staging(const Layout& layout, int members, const Home& home)
      : homes_(scratch_at<T*>(layout.homes)),
        entries_(scratch_at<T>(layout.entries)),
        stride_(layout.stride),
        members_(members) {
    if (Warp::rank() < members) homes_[Warp::rank()] = home(Warp::rank());
  }

  [[nodiscard]] BASALT_DEVICE T* home(int member) const {
    T* address = homes_[member];
    BASALT_ASSUME_GLOBAL(address);
    return address;
  }

  [[nodiscard]] BASALT_DEVICE T* staged(int member) const { return entries_ + member * stride_; }

  /// Starts copying in the entries at `locate(0)` to `locate(Entries - 1)`.
  template <int Entries, class Locate>
  BASALT_DEVICE void fetch(const Locate& locate) const {
    transfer<Entries>(locate,
                      [](T* global, T* shared, bool exists) { Thread::copy_async(shared, global, exists); });
  }

  template <int Entries, class Locate>
  BASALT_DEVICE void store(const Locate& locate) const {
    transfer<Entries>(locate, [](T* global, const T* shared, bool exists) {
      if (exists) *global = *shared;
    });
  }

 private:
  template <int Entries, class Locate, class Move>
  BASALT_DEVICE void transfer(const Locate& locate, const Move& move) const {
    constexpr int lanes = std::min(+warp_size, static_cast<int>(std::bit_ceil(unsigned{Entries})));
    constexpr int passes = ceil_div(Entries, lanes);
    const int lane = Warp::rank() % lanes;
    std::array<Place, passes> places;
    BASALT_UNROLL
    for (int pass = 0; pass < passes; ++pass) places[pass] = locate(pass * lanes + lane);

    BASALT_UNROLL_TWICE
    for (int member = Warp::rank() / lanes; member < members_; member += warp_size / lanes) {
      T* global = home(member);
      T* shared = staged(member);
      BASALT_UNROLL
      for (int pass = 0; pass < passes; ++pass) {
        const Place& place = places[pass];
        if (pass * lanes + lane < Entries) move(global + place.global, shared + place.staged, place.exists);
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
