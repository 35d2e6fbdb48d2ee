// Copies and transposes whose results are written past the caches.
#include "cpu/blas/copy_blocks.hpp"
#include "cpu/blas/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <class Real>
BASALT_INLINE Index reals_to_next_line(const Real* address) {
  return static_cast<Index>(-reinterpret_cast<std::uintptr_t>(address) % cache_line / sizeof(Real));
}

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

}  // namespace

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

}  // namespace BASALT_TARGET
}  // namespace basalt
