// gtsv for few long systems, a segment of one a SIMD lane. A task is as many segments as there are lanes.
#include "cpu/simd/sizes.hpp"
#include "cpu/tridiagonal/lane_rows.hpp"
#include "cpu/tridiagonal/schedules.hpp"
#include "kernels/team.hpp"
#include "kernels/tridiagonal_parts.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <class T>
class SegmentGroup {
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr int chunk_rows = Chunk<V>::rows;

 public:
  static std::size_t scratch_bytes(int rows) {
    return StagedRows<T>::room(rows) * sizeof(V) +
           rows / chunk_rows * (sizeof(Chunk<V>) + sizeof(LinkNode<V>));
  }

  SegmentGroup(const TridiagonalCall& call, int rows, Index task, std::byte* scratch)
      : call_(call),
        segments_(call.problem.n, rows),
        number_(task / divide_up(segments_.count, lanes)),
        system_(call, number_),
        first_(task % divide_up(segments_.count, lanes) * lanes),
        length_(rows),
        chunk_count_(rows / chunk_rows),
        rows_(reinterpret_cast<V*>(scratch), rows),
        chunks_(reinterpret_cast<Chunk<V>*>(rows_.array(4))),
        nodes_(reinterpret_cast<LinkNode<V>*>(chunks_ + chunk_count_)) {}

  void run() const {
    if (call_.pass == Pass::Finish && is_solved(segments_.node<T>(call_, number_, 0))) return;
    gather();
    const RealOf<V> noise(relative_noise<LaneOf<T>>(call_.problem.n));
    for (int chunk = 0; chunk < chunk_count_; ++chunk) {
      node(chunk).link = chunks_[chunk].eliminate([rows = rows_, top = chunk * chunk_rows](int i)
                                                      BASALT_INLINE_LAMBDA { return rows[top + i]; },
                                                  noise);
    }
    join_links(SingleThread{}, nodes_, chunk_count_, 1);
    call_.pass == Pass::Reduce ? hand_over_links() : finish();
  }

 private:
  [[nodiscard]] LinkNode<V>& node(int chunk) const { return nodes_[node_of(chunk, chunk_count_)]; }
  /// Lanes beyond the system repeat its last segment.
  [[nodiscard]] Index segment(int lane) const { return std::min(first_ + lane, segments_.count - 1); }
  [[nodiscard]] bool is_at_an_end() const { return first_ == 0 || first_ + lanes >= segments_.count; }

  [[nodiscard]] LaneVectors<T> vectors(int field) const {
    const Index step = steps_of(call_)[field];
    return {step, [&](int lane) {
              return system_.array(field) + (segment(lane) * length_ - (field == 0 ? 1 : 0)) * step;
            }};
  }

  void gather() const {
    if (!is_at_an_end()) {
      for (int field = 0; field < 4; ++field) vectors(field).gather(length_, rows_.array(field));
      return;
    }
    for (int lane = 0; lane < lanes; ++lane) {
      for (int i = 0; i < length_; ++i) {
        const TridiagonalRow<T> row = system_.row(segment(lane) * length_ + i);
        repeat(Fixed<4>(), [&](int field) { set_lane(rows_.array(field)[i], lane, row[field]); });
      }
    }
  }

  void hand_over_links() const {
    const Link<V>& packed = nodes_->link;
    for (int lane = 0; lane < lanes; ++lane) {
      Link<T>& link = segments_.node<T>(call_, number_, segment(lane)).link;
      for (int i = 0; i < 10; ++i)
        link.equations[i / 5][i % 5] = entry_of(&packed.equations[i / 5][i % 5], lane);
      link.noise = entry_of(&packed.noise, lane);
      link.doubt = entry_of(&packed.doubt, lane);
    }
  }

  void finish() const {
    for (int lane = 0; lane < lanes; ++lane) {
      const Ends<T>& ends = segments_.node<T>(call_, number_, segment(lane)).ends;
      for (int i = 0; i < 4; ++i) set_lane(nodes_->ends[i], lane, ends[i]);
    }
    spread_ends(SingleThread{}, nodes_, chunk_count_, 1);
    V* const x = rows_.array(3);
    for (int chunk = 0; chunk < chunk_count_; ++chunk) {
      chunks_[chunk].substitute(node(chunk).ends, [&](int i, V unknown) BASALT_INLINE_LAMBDA {
        x[chunk * chunk_rows + i] = unknown;
      });
    }
    if (!is_at_an_end()) return vectors(3).scatter(x, length_);
    for (int lane = 0; lane < lanes; ++lane) {
      for (int i = 0; i < length_; ++i) system_.store(segment(lane) * length_ + i, entry_of(x + i, lane));
    }
  }

  const TridiagonalCall& call_;
  Segments segments_;
  Index number_;
  TridiagonalSystem<T> system_;
  Index first_;
  int length_;
  int chunk_count_;
  StagedRows<T> rows_;
  Chunk<V>* chunks_;
  LinkNode<V>* nodes_;
};

template <class T>
void run_segments(const TridiagonalCall& call, int block, Index first, Index end,
                  std::byte* scratch) noexcept {
  for (Index task = first; task < end; ++task) SegmentGroup<T>(call, block, task, scratch).run();
}

template <class T>
void join_segments(const TridiagonalCall& call, int block, Index first, Index end,
                   std::byte* /*scratch*/) noexcept {
  for (Index system = first; system < end; ++system)
    Segments(call.problem.n, block).join<T>(SingleThread{}, call, system);
}

}  // namespace

cpu::TridiagonalJob plan_tridiagonal_parts(const TridiagonalCall& call, int block) {
  const Index systems = system_count(call.problem);
  return with_value(call.problem.precision, [&]<class T>() {
    if (call.pass == Pass::Join) return cpu::TridiagonalJob{join_segments<T>, systems};
    if (call.pass == Pass::Finish && call.problem.nrhs == 0) return cpu::TridiagonalJob{run_segments<T>, 0};
    return cpu::TridiagonalJob{run_segments<T>,
                               systems * divide_up(Segments(call.problem.n, block).count, lanes_of<T>),
                               SegmentGroup<T>::scratch_bytes(block)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
