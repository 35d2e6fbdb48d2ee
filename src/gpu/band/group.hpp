// The share of a call that one block takes when members are small: a few of them, or the right-hand sides of
// a few. Its first warps work on shared memory. The others move a strip of columns each, in and out.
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
inline constexpr int most_workers = 4;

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
  /// Warps that do not move.
  int workers;
  /// Groups that share a member's right-hand sides.
  Index shares;
  Index groups;
  ScratchLayout scratch;
  typename Staging<T>::Layout band;
  typename Staging<Pivot>::Layout pivots;
  typename Staging<T>::Layout rhs;

  /// `lanes` threads work on a member, and load `alignment` entries of its band at once.
  GroupLayout(const Problem& problem, const Variant& variant, const StagedSizes& sizes, int lanes = 1,
              int alignment = 1)
      : rhs_each(static_cast<int>(std::clamp<Index>(problem.nrhs, 1, warp_size))),
        members(std::min({variant.members, warp_size / rhs_each, warp_size / lanes * most_workers})),
        block(variant.block),
        workers(ceil_div(members, warp_size / lanes)),
        shares(ceil_div(std::max<Index>(problem.nrhs, 1), rhs_each)),
        groups(ceil_div(problem.count, members) * shares),
        band(scratch, members, sizes.band, alignment),
        pivots(scratch, members, sizes.pivots),
        rhs(scratch, problem.routine == Routine::Gbtrf ? 0 : members * rhs_each, sizes.rhs) {}

  [[nodiscard]] Grid grid() const { return {groups, (workers + block / strip) * warp_size, scratch.bytes()}; }
};

template <class T>
struct Group {
  Index first_member;
  Index first_rhs;
  int members;
  int rhs_each;
  /// A solve has a thread for each *system*, a member with one right-hand side. This thread's member, from
  /// `first_member`, and whether it has a system at all.
  int member;
  bool is_active;
  int block;
  int workers;
  int warp = Warp::index();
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
        workers(layout.workers),
        ld(call.ldab - 1),
        band(layout.band, members, [&](int i) { return band_of<T>(call, first_member + i).origin; }),
        pivots(layout.pivots, members, [&](int i) { return call.pivots.at<Pivot>(first_member + i); }),
        rhs(layout.rhs, call.problem.nrhs == 0 ? 0 : members * rhs_each, [&](int /*lane*/) {
          return right_hand_sides_of<T>(call, first_member + member)
              .column(first_rhs + Warp::rank() % rhs_each);
        }) {
    Block::sync();
  }

  [[nodiscard]] BASALT_DEVICE bool is_mover() const { return warp >= workers; }
  [[nodiscard]] BASALT_DEVICE int own_strip() const { return warp - workers; }

  /// The movers' side of streaming `blocks` blocks of columns through `Stages` buffers.
  template <int Stages, class Fetch, class Store>
  static BASALT_DEVICE void move(int blocks, const Fetch& fetch, const Store& store) {
    BASALT_NO_UNROLL
    for (int step = 1 - Stages; step <= blocks; ++step) {
      if (step > 0) store(step - 1);
      Warp::sync();
      if (step + Stages - 1 < blocks) fetch(step + Stages - 1);
      Thread::commit_copies();
      Thread::wait_copies<Stages - 2>();
      Block::sync();
    }
  }

  /// The workers' side. It is a loop of its own so that neither side holds the other's registers.
  template <int Stages, class Work>
  static BASALT_DEVICE void work(int blocks, const Work& work) {
    BASALT_NO_UNROLL
    for (int step = 1 - Stages; step <= blocks; ++step) {
      if (0 <= step && step < blocks) work(step);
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
