// The share of a call that one block of the thread schedule takes: a few members, or the right-hand sides of
// a few. Its first warp computes, one *system* a lane. The others move a strip of columns each.
#pragma once

#include "gpu/band/plans.hpp"
#include "gpu/staging.hpp"
#include "kernels/team.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Columns that one transfer covers. A *block* of columns, the unit of buffering, has a strip a moving warp.
inline constexpr int strip = 8;
inline constexpr int most_strips = 4;

/// Staged entries a member or system.
struct StagedSizes {
  int band;
  int pivots;
  int rhs;
};

template <class T>
struct GroupLayout {
  int rhs_each;
  int members;
  int block;
  /// Groups that share a member's right-hand sides.
  Index shares;
  Index groups;
  ScratchLayout scratch;
  typename Staging<T>::Layout band;
  typename Staging<Pivot>::Layout pivots;
  typename Staging<T>::Layout rhs;

  GroupLayout(const Problem& problem, const Variant& variant, const StagedSizes& sizes)
      : rhs_each(static_cast<int>(std::clamp<Index>(problem.nrhs, 1, warp_size))),
        members(std::min(variant.members, warp_size / rhs_each)),
        block(variant.block),
        shares(ceil_div(std::max<Index>(problem.nrhs, 1), rhs_each)),
        groups(ceil_div(problem.count, members) * shares),
        band(scratch, members, sizes.band),
        pivots(scratch, members, sizes.pivots),
        rhs(scratch, problem.routine == Routine::Gbtrf ? 0 : members * rhs_each, sizes.rhs) {}

  [[nodiscard]] Grid grid() const { return {groups, (1 + block / strip) * warp_size, scratch.bytes()}; }
};

template <class T>
struct Group {
  Index first_member;
  Index first_rhs;
  int members;
  int rhs_each;
  /// This lane's member, from `first_member`, and whether the lane has a system at all.
  int member;
  bool is_active;
  int block;
  Index ld;
  Staging<T> band;
  Staging<Pivot> pivots;
  Staging<T> rhs;

  BASALT_DEVICE Group(const BandCall& call, const GroupLayout<T>& layout, Index group)
      : first_member((layout.shares == 1 ? group : group / layout.shares) * layout.members),
        first_rhs(layout.shares == 1 ? 0 : group % layout.shares * layout.rhs_each),
        members(static_cast<int>(std::min<Index>(layout.members, call.problem.count - first_member))),
        rhs_each(static_cast<int>(std::clamp<Index>(call.problem.nrhs - first_rhs, 1, layout.rhs_each))),
        member(Thread::rank() / rhs_each),
        is_active(member < members),
        block(layout.block),
        ld(call.ldab - 1),
        band(layout.band, members, [&](int i) { return band_of<T>(call, first_member + i).origin; }),
        pivots(layout.pivots, members, [&](int i) { return call.pivots.at<Pivot>(first_member + i); }),
        rhs(layout.rhs, call.problem.nrhs == 0 ? 0 : members * rhs_each, [&](int /*lane*/) {
          return right_hand_sides_of<T>(call, first_member + member)
              .column(first_rhs + Warp::rank() % rhs_each);
        }) {
    Block::sync();
  }

  /// Streams `blocks` blocks of columns through `Stages` buffers. The movers call `fetch(block, strip)` and
  /// `store(block, strip)`; meanwhile each system's thread calls `work(block)`.
  template <int Stages, class Fetch, class Work, class Store>
  BASALT_DEVICE void stream(int blocks, const Fetch& fetch, const Work& work, const Store& store) const {
    const int own_strip = Warp::index() - 1;
    BASALT_NO_UNROLL
    for (int step = 1 - Stages; step <= blocks; ++step) {
      if (own_strip >= 0) {
        if (step > 0) store(step - 1, own_strip);
        Warp::sync();
        if (step + Stages - 1 < blocks) fetch(step + Stages - 1, own_strip);
        Thread::commit_copies();
        Thread::wait_copies<Stages - 2>();
      } else if (is_active && 0 <= step && step < blocks) {
        work(step);
      }
      Block::sync();
    }
  }

  /// Reports the outcome, and overwrites the solution of a system that failed.
  BASALT_DEVICE void finish(const BandCall& call, Info info) const {
    if (is_active && call.info != nullptr && first_rhs + Warp::rank() % rhs_each == 0) {
      call.info[first_member + member] = info;
    }
    if (is_active && info != 0 && call.problem.nrhs > 0) {
      fill_with_nan(SingleThread{}, rhs.home(Warp::rank()), call.problem.n);
    }
    Block::sync();
  }
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
