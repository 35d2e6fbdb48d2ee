// Copies and transposes go in blocks whose rows and columns are both long enough for memory to serve well.
#pragma once

#include "cpu/blas/blocks.hpp"
#include "cpu/blas/jobs.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
constexpr Index line_entries = cache_line / sizeof(T);

/// A leading dimension for scratch that spreads its columns over the cache.
template <class T>
Index staggered(Index rows) {
  return (divide_up(rows, line_entries<T>) | 1) * line_entries<T>;
}

/// The blocks of C, each a task, down one strip of columns after another. A block fits the first-level cache.
template <class T>
struct Grid {
  static constexpr Index entries = (Index{32} << 10) / sizeof(T);

  Grid(const Problem& problem, int block)
      : Grid(problem,
             std::min(problem.n,
                      std::max<Index>(block, entries / problem.m / line_entries<T> * line_entries<T>)),
             entries) {}

  /// Blocks of about `block_entries`.
  Grid(const Problem& problem, Index columns, Index block_entries)
      : m(problem.m),
        n(problem.n),
        width(columns),
        height(round_up(block_entries / width, line_entries<T>)),
        down(divide_up(m, height)),
        blocks(down * divide_up(n, width)) {}

  [[nodiscard]] BASALT_INLINE Block at(Index task) const {
    const Index strip = task < down ? 0 : task / down;
    const Index top = (task - strip * down) * height;
    return {top, std::min(top + height, m), strip * width, std::min((strip + 1) * width, n)};
  }

  /// Calls `function(member, task)` for each task.
  template <class Function>
  BASALT_INLINE void for_each(Index first, Index end, const Function& function) const {
    cpu::for_each_span(first, end, blocks, [&](Index member, Index from, Index to) BASALT_INLINE_LAMBDA {
      for (Index task = from; task < to; ++task) function(member, task);
    });
  }

  Index m;
  Index n;
  Index width;
  Index height;
  Index down;
  Index blocks;
};

/// Fetches a block of a transposed A a line at a time, so that memory is read while another block is written.
class BlockFetcher {
 public:
  BlockFetcher() = default;

  template <class T>
  BASALT_INLINE BlockFetcher(const OperandView<T>& a, const Block& block)
      : row_(reinterpret_cast<const char*>(&a.stored(block.top, block.left))),
        row_step_(a.row_step * Index{sizeof(T)}),
        row_bytes_(block.columns() * Index{sizeof(T)}),
        rows_(block.rows()) {
    if (row_step_ == row_bytes_) row_bytes_ *= std::exchange(rows_, 1);
  }

  BASALT_INLINE void step() {
    if (rows_ == 0) return;
    prefetch_line(row_ + done_);
    done_ += cache_line;
    if (done_ < row_bytes_) return;
    prefetch_line(row_ + row_bytes_ - 1);
    row_ += row_step_;
    done_ = 0;
    --rows_;
  }

 private:
  const char* row_ = nullptr;
  Index row_step_ = 0;
  Index row_bytes_ = 0;
  Index rows_ = 0;
  Index done_ = 0;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
