// Copies and transposes, in blocks whose rows and columns are both long enough for memory to serve well.
#include "cpu/blas/blocks.hpp"
#include "cpu/blas/schedules.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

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

template <class Real>
BASALT_INLINE Index reals_to_next_line(const Real* address) {
  return static_cast<Index>(-reinterpret_cast<std::uintptr_t>(address) % cache_line / sizeof(Real));
}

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

/// Only whole cache lines gain from passing the caches.
template <class Real>
BASALT_INLINE void stream_run(const Real* from, Real* to, Index length, BlockFetcher& fetcher) {
  const auto copy = [&](Index first, Index end) BASALT_INLINE_LAMBDA {
    for_each_pack<Real>(end - first, [&](Index i, auto range) BASALT_INLINE_LAMBDA {
      store_pack(load_pack(from + first + i, range), to + first + i, range);
    });
  };
  const Index head = std::min(reals_to_next_line(to), length);
  const Index tail = length - (length - head) % line_entries<Real>;
  copy(0, head);
  for (Index line = head; line < tail; line += line_entries<Real>) {
    fetcher.step();
    BASALT_UNROLL
    for (int i = 0; i < line_entries<Real>; i += lanes_of<Real>)
      stream_pack(Pack<Real>::load(from + line + i), to + line + i);
  }
  copy(tail, length);
}

/// Each column of a block is moved down to the next cache line, so that no line is shared by two blocks.
template <class T>
void stream_transposed(const OperandView<T>& a, const OperandView<T>& c, Index m, const Block& part,
                       BlockFetcher fetcher, T* scratch) {
  constexpr int parts = parts_of<T>;
  if (part.rows() == m && c.column_step == m) {
    move_block(a.from(0, part.left), column_major(scratch, m), m, part.columns());
    stream_run(as_reals(scratch), as_reals(&c.stored(0, part.left)), m * part.columns() * parts, fetcher);
    return;
  }
  const bool is_aligned = reals_to_next_line(as_reals(c.origin)) == 0 && c.column_step % line_entries<T> == 0;
  const Index rows = std::min(part.rows() + (is_aligned ? 0 : line_entries<T>), m - part.top);
  const Index ld = staggered<T>(rows);
  move_block(a.from(part.top, part.left), column_major(scratch, ld), rows, part.columns());
  for (Index j = 0; j < part.columns(); ++j) {
    auto* const to = as_reals(&c.stored(part.top, part.left + j));
    const Index shift = reals_to_next_line(to);
    const Index first = part.top == 0 ? 0 : shift;
    const Index end = std::min(part.rows() * parts + shift, rows * parts);
    if (first < end) stream_run(as_reals(scratch + j * ld) + first, to + first, end - first, fetcher);
  }
}

template <class T>
void run_streamed(const BlasCall& call, int block, Index first, Index end, std::byte* scratch) noexcept {
  const Grid<T> grid(call.problem, block);
  grid.for_each(first, end, [&](Index member, Index task) {
    const OperandView<T> a(call.a, member);
    const OperandView<T> c(call.c, member);
    const Block part = grid.at(task);
    BlockFetcher fetcher;
    if (call.problem.routine == Routine::Copy) {
      stream_run(as_reals(a.origin + part.top), as_reals(c.origin + part.top), part.rows() * parts_of<T>,
                 fetcher);
      return;
    }
    if (task + 1 < grid.blocks) {
      Block next = grid.at(task + 1);
      // A block's reads reach a line's worth of rows into the next.
      next.top = next.top == 0 ? 0 : std::min(next.top + line_entries<T>, grid.m - 1);
      next.bottom = std::min(next.bottom + line_entries<T>, grid.m);
      fetcher = {a, next};
    } else if (member + 1 < call.problem.count) {
      fetcher = {OperandView<T>(call.a, member + 1), grid.at(0)};
    }
    stream_transposed(a, c, call.problem.m, part, fetcher, reinterpret_cast<T*>(scratch));
  });
  end_streaming();
}

/// A few long rows of A suit the processor's own prefetching. Each column of C takes a page, of which the
/// TLB holds about a thousand.
template <class T>
Grid<T> grid_of_lines(const Problem& problem, int rows) {
  const Index width = round_up(divide_up(problem.n, divide_up(problem.n, 1024)), line_entries<T>);
  return {problem, width, rows * width};
}

template <class T>
void run_lines(const BlasCall& call, int block, Index first, Index end, std::byte* /*scratch*/) noexcept {
  const Grid<T> grid = grid_of_lines<T>(call.problem, block);
  grid.for_each(first, end, [&](Index member, Index task) {
    const Block part = grid.at(task);
    const OperandView<T> a = OperandView<T>(call.a, member).from(0, part.left);
    const OperandView<T> c = OperandView<T>(call.c, member).from(0, part.left);
    const auto move_rows = [&](Index top, Index bottom) {
      if (top < bottom) move_block(a.from(top, 0), c.from(top, 0), bottom - top, part.columns());
    };
    const Index reals = reals_to_next_line(as_reals(c.origin));
    if (reals % parts_of<T> != 0 || part.columns() < line_entries<T>) return move_rows(part.top, part.bottom);
    // The block is moved down to the next cache line.
    const Index top = std::min(part.top + reals / parts_of<T>, grid.m);
    const Index bottom = std::min(part.bottom + reals / parts_of<T>, grid.m);
    const Index streamed = (bottom - top) / line_entries<T> * line_entries<T>;
    if (part.top == 0) move_rows(0, top);
    stream_transposed_lines(a.from(top, 0), c.from(top, 0), streamed, part.columns());
    move_rows(top + streamed, bottom);
  });
  end_streaming();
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

cpu::BlasJob plan_streamed(const Problem& problem, int block) {
  return with_value(problem.precision, [&]<class T>() {
    const Grid<T> grid(problem, block);
    return cpu::BlasJob{run_streamed<T>, problem.count * grid.blocks,
                        staggered<T>(grid.height + line_entries<T>) * grid.width * sizeof(T)};
  });
}

cpu::BlasJob plan_lines(const Problem& problem, int block) {
  return with_value(problem.precision, [&]<class T>() {
    return cpu::BlasJob{run_lines<T>, problem.count * grid_of_lines<T>(problem, block).blocks};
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
