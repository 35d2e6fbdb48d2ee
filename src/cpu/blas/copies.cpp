// Copies and transposes whose results stay in the cache.
#include "cpu/blas/copy_blocks.hpp"
#include "cpu/blas/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// How far ahead in A the rows are that a transpose reads next.
template <class T>
Index next_rows(const Operand& a) {
  return a.row_step == 1 ? 0 : std::max<Index>(line_entries<T>, 8) * a.row_step;
}

template <class T>
void run_cached(const BlasCall& call, int block, Index first, Index end, std::byte* /*scratch*/) noexcept {
  const Index ahead = next_rows<T>(call.a);
  const Grid<T> grid(call.problem, block);
  grid.for_each(first, end, [&](Index member, Index task) {
    const Block part = grid.at(task);
    move_block(OperandView<T>(call.a, member).from(part.top, part.left),
               OperandView<T>(call.c, member).from(part.top, part.left), part.rows(), part.columns(), ahead);
  });
}

template <class T>
BASALT_INLINE void write_back(const OperandView<T> from, const OperandView<T> c, const Block& block,
                              BlockFetcher fetcher) {
  for (Index j = 0; j < block.columns(); ++j) {
    const T* column = from.origin + j * from.column_step;
    T* to = c.origin + block.top + (block.left + j) * c.column_step;
    for_each_pack<T>(block.rows(), [&](Index i, auto range) BASALT_INLINE_LAMBDA {
      if (i % line_entries<T> == 0) fetcher.step();
      store_entries(load_entries(column + i, range), to + i, range);
    });
  }
}

/// The blocks on and below the diagonal, row by row. Each goes to scratch with its mirror image, and they
/// return in each other's place while they are still in the cache.
template <class T>
void run_exchange(const BlasCall& call, int block, Index first, Index end, std::byte* scratch) noexcept {
  const Index n = call.problem.n;
  const Index blocks = divide_up(n, block);
  const Index ld = staggered<T>(std::min<Index>(n, block));
  const OperandView<T> lower = column_major(reinterpret_cast<T*>(scratch), ld);
  const OperandView<T> upper = lower.from(0, std::min<Index>(n, block));
  const Index ahead = next_rows<T>(call.a);
  cpu::for_each_span(first, end, blocks * (blocks + 1) / 2, [&](Index member, Index from, Index to) {
    const OperandView<T> a(call.a, member);
    const OperandView<T> c(call.c, member);
    Index down = 0;
    Index across = from;
    const auto next_block = [&] {
      while (across > down) across -= ++down;
      const Index left = across++ * block;
      return Block{down * block, std::min((down + 1) * block, n), left, std::min(left + block, n)};
    };
    Block next = next_block();
    for (Index task = from; task < to; ++task) {
      const Block part = std::exchange(next, next_block());
      const Block mirror = part.transposed();
      const bool goes_on = task + 1 < to;
      move_block(a.from(part.top, part.left), lower, part.rows(), part.columns(), ahead);
      if (part.top != part.left) {
        move_block(a.from(mirror.top, mirror.left), upper, mirror.rows(), mirror.columns(), ahead);
        write_back(upper, c, mirror, goes_on ? BlockFetcher(a, next.transposed()) : BlockFetcher());
      }
      write_back(lower, c, part, goes_on ? BlockFetcher(a, next) : BlockFetcher());
    }
  });
}

}  // namespace

cpu::BlasJob plan_cached(const Problem& problem, int block) {
  return with_value(problem.precision, [&]<class T>() {
    return cpu::BlasJob{run_cached<T>, problem.count * Grid<T>(problem, block).blocks};
  });
}

cpu::BlasJob plan_exchange(const Problem& problem, int block) {
  return with_value(problem.precision, [&]<class T>() {
    const Index blocks = divide_up(problem.n, block);
    const Index side = std::min<Index>(problem.n, block);
    return cpu::BlasJob{run_exchange<T>, problem.count * (blocks * (blocks + 1) / 2),
                        2 * staggered<T>(side) * side * sizeof(T)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
