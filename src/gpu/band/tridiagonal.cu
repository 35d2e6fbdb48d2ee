// gtsv with a thread a chunk of rows, and their tree in shared memory. A block takes a few short systems, in
// one pass over memory, or one segment of a long system.
#include "gpu/band/plans.hpp"
#include "kernels/tridiagonal_parts.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, int Threads>
class TridiagonalParts {
 public:
  static constexpr int max_threads = Threads;
  /// The kernel is bound by latency, so a third block is worth the registers that it takes from the others.
  static constexpr int min_blocks = Threads == 128 ? 3 : 1;

  static TridiagonalPlan plan(const Problem& problem, const Variant& variant) {
    const TridiagonalParts kernel({.problem = problem}, variant);
    const bool is_long = kernel.segments_.count > 1;
    const Grid grid{kernel.blocks_, kernel.threads(),
                    kernel.threads() * static_cast<int>(sizeof(LinkNode<T>))};
    return {{grid, start_kernel<TridiagonalParts, TridiagonalCall>},
            is_long ? kernel.segments_.template bytes<T>(problem) : 0};
  }

  TridiagonalParts(const TridiagonalCall& call, const Variant& variant)
      : call_(call),
        chunks_(static_cast<int>(std::min<std::size_t>(
            variant.threads, std::bit_ceil(static_cast<std::size_t>(ceil_div(call.problem.n, rows)))))),
        systems_(variant.threads / chunks_),
        segments_(call.problem.n, Index{chunks_} * rows),
        blocks_(call.pass == Pass::Join ? system_count(call.problem)
                                        : ceil_div(system_count(call.problem), systems_) * segments_.count),
        noise_(relative_noise<RealOf<T>>(call.problem.n)) {}

  BASALT_DEVICE void operator()() const {
    for (Index block = Thread::block(); block < blocks_; block += Thread::blocks()) {
      if (call_.pass == Pass::Join) {
        segments_.join<T>(Block{}, call_, block);
      } else if (call_.pass == Pass::Whole) {
        run(block * systems_, 0);
      } else {
        run(block / segments_.count, block % segments_.count);
      }
    }
  }

 private:
  static constexpr int rows = Chunk<T>::rows;

  [[nodiscard]] BASALT_INLINE int threads() const { return chunks_ * systems_; }

  BASALT_DEVICE void run(Index first_system, Index segment) const {
    // Neighbouring threads take what is closest in memory.
    const int rank = Thread::rank();
    const bool is_interleaved = call_.diagonal.row_step != 1;
    const int own_system = is_interleaved ? rank % systems_ : rank / chunks_;
    const int own_chunk = is_interleaved ? rank / systems_ : rank % chunks_;
    const Index last_system = system_count(call_.problem) - 1;
    const bool exists = first_system + own_system <= last_system;
    const TridiagonalSystem<T> system(call_, std::min(first_system + own_system, last_system));
    const Index top = exists ? (segment * chunks_ + own_chunk) * rows : call_.problem.n;

    // All loads start before the first step waits for any.
    Registers<TridiagonalRow<T>, rows> loaded;
    BASALT_UNROLL
    for (int i = 0; i < rows; ++i) loaded[i] = system.row(top + i);
    auto* const nodes = scratch_at<LinkNode<T>>(0);
    LinkNode<T>& own = nodes[node_of(own_chunk, chunks_) * systems_ + own_system];
    Chunk<T> chunk;
    own.link = chunk.eliminate([&](int i) { return loaded[i]; }, noise_);
    join_links(Block{}, nodes, threads(), systems_);
    if (chunks_ == 1) Block::sync();

    if (rank < systems_ && first_system + rank <= last_system) {
      if (call_.pass == Pass::Whole) {
        close_root(TridiagonalSystem<T>(call_, first_system + rank), nodes[rank]);
      } else if (call_.pass == Pass::Reduce) {
        segments_.node<T>(call_, first_system, segment).link = nodes->link;
      } else {
        nodes->ends = segments_.node<T>(call_, first_system, segment).ends;
        nodes->link.doubt = segments_.node<T>(call_, first_system, 0).link.doubt;
      }
    }
    if (call_.pass != Pass::Reduce) {
      spread_ends(Block{}, nodes, threads(), systems_);
      if (exists && !is_solved(nodes[own_system]))
        chunk.substitute(own.ends, [&](int i, T unknown) { system.store(top + i, unknown); });
    }
    Block::sync();
  }

  TridiagonalCall call_;
  /// Of one system in a block.
  int chunks_;
  int systems_;
  Segments segments_;
  Index blocks_;
  RealOf<T> noise_;
};

}  // namespace

std::optional<TridiagonalPlan> plan_tridiagonal(const Problem& problem, const Variant& variant) {
  if (variant.kernel != "parts") return std::nullopt;
  Problem filled = problem;
  filled.n = std::max<Index>(problem.n, 1);
  return with_value(problem.precision, [&]<class T>() {
    return variant.threads <= 128 ? TridiagonalParts<T, 128>::plan(filled, variant)
                                  : TridiagonalParts<T, 256>::plan(filled, variant);
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
