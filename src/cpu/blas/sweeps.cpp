// gemv and ger on long columns, which are read from end to end: they do little but wait for memory.
#include "cpu/blas/blocks.hpp"
#include "cpu/blas/one_stream.hpp"
#include "cpu/blas/schedules.hpp"
#include "cpu/simd/outer_product.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// A task of gemv is so many rows, and one of ger so many columns: whole groups of three or of four.
constexpr Index strip_rows = 128;
constexpr Index strip_columns = 24;
/// The part of a vector that stays in the first-level cache.
template <class T>
constexpr Index chunk_rows = (Index{16} << 10) / sizeof(T);

/// Adds the products of A's first columns with x's first entries.
template <class T, int Columns>
BASALT_INLINE void add_columns(const OperandView<T> a, const OperandView<T> x, Index rows, bool is_cached,
                               T* sums) {
  T factors[Columns];
  BASALT_UNROLL
  for (int j = 0; j < Columns; ++j) factors[j] = x.stored(j, 0);
  const auto sweep = [&](const auto& fetch) BASALT_INLINE_LAMBDA {
    for_each_pack<T>(rows, [&](Index i, auto range) BASALT_INLINE_LAMBDA {
      fetch(i);
      // Two sums halve the chain of additions. Complex ones are of the factors' real and imaginary parts.
      Entries<T> first = load_entries(sums + i);
      Entries<T> second(0);
      BASALT_UNROLL
      for (int j = 0; j < Columns; ++j) {
        const Entries<T> entries = load_entries(a.origin + j * a.column_step + i, range);
        if (is_complex<T> || j % 2 == 0) first = first + entries * Entries<T>(real(factors[j]));
        if (is_complex<T> || j % 2 == 1)
          second = second + entries * Entries<T>(is_complex<T> ? imaginary(factors[j]) : real(factors[j]));
      }
      if constexpr (is_complex<T>) second = swap_parts(second) * alternating<LaneOf<T>>(-1, 1);
      store_entries(first + second, sums + i);
    });
  };
  if (is_cached) return sweep([](Index /*i*/) {});
  const bool is_one_stream = form_one_stream<T>(rows, a.column_step);
  sweep([&](Index i) BASALT_INLINE_LAMBDA {
    if (is_one_stream) return fetch_as_one_stream<Columns>(a.origin, i);
    if (i * sizeof(T) % cache_line != 0) return;
    repeat(Fixed<Columns>(),
           [&](int j) BASALT_INLINE_LAMBDA { prefetch_line(a.origin + (Columns + j) * a.column_step + i); });
  });
}

template <class T>
void multiply(const BlasCall& call, Index member, Index top, Index bottom, T* sums) {
  constexpr int at_once = 8;
  const Index rows = bottom - top;
  const T alpha = scalar_of<T>(call.alpha, member);
  if (!is_zero(alpha)) {
    const OperandView<T> a(call.a, member);
    const OperandView<T> x(call.b, member);
    for (Index i = 0; i < rows; i += entries_per_pack<T>) store_entries(Entries<T>(0), sums + i);
    const bool is_cached = may_be_cached<T>(call.problem);
    Index j = 0;
    for (; j + at_once <= call.problem.k; j += at_once)
      add_columns<T, at_once>(a.from(top, j), x.from(j, 0), rows, is_cached, sums);
    for (; j + 2 <= call.problem.k; j += 2)
      add_columns<T, 2>(a.from(top, j), x.from(j, 0), rows, is_cached, sums);
    if (j < call.problem.k) add_columns<T, 1>(a.from(top, j), x.from(j, 0), rows, is_cached, sums);
    scale_packs(alpha, sums, rows);
  }
  update_block<T>(call.problem, {call.c, member}, {top, bottom, 0, 1}, is_zero(alpha) ? nullptr : sums, 0,
                  scalar_of<T>(call.beta, member));
}

template <class T>
void run_gemv(const BlasCall& call, int /*block*/, Index first, Index end, std::byte* scratch) noexcept {
  cpu::for_each_span(
      first, end, divide_up(call.problem.m, strip_rows), [&](Index member, Index from, Index to) {
        const Index bottom = std::min(to * strip_rows, call.problem.m);
        for (Index top = from * strip_rows; top < bottom; top += chunk_rows<T>) {
          multiply(call, member, top, std::min(top + chunk_rows<T>, bottom), reinterpret_cast<T*>(scratch));
        }
      });
}

template <class T>
BASALT_INLINE void update_strip(const T* x, const OperandView<T> y, T alpha, const OperandView<T> c,
                                Index rows, Index columns, bool is_cached) {
  const Index ld = c.column_step;
  const auto update = [&](const auto& fetch) BASALT_INLINE_LAMBDA {
    add_outer_product(
        x, rows, [&](Index j) BASALT_INLINE_LAMBDA { return scaled(alpha, y(0, j)); }, columns, c.origin, ld,
        fetch);
  };
  if (is_cached) return update([](auto... /*place*/) {});
  // The lead must reach beyond the columns that are being updated.
  const bool is_one_stream = ld == rows && 3 * rows < lead_entries<T>;
  const Index ahead = std::max<Index>(divide_up<Index>(2048 / sizeof(T), rows), 4) * ld;
  update([&](const T* first, Index i, auto how_many) BASALT_INLINE_LAMBDA {
    if (is_one_stream) return fetch_as_one_stream<how_many>(first, i);
    repeat(how_many, [&](int j) BASALT_INLINE_LAMBDA { prefetch_line(first + j * ld + i + ahead); });
  });
}

template <class T>
void run_ger(const BlasCall& call, int /*block*/, Index first, Index end, std::byte* scratch) noexcept {
  const Problem& problem = call.problem;
  const bool is_cached = may_be_cached<T>(problem);
  cpu::for_each_span(first, end, divide_up(problem.n, strip_columns),
                     [&](Index member, Index from, Index to) {
                       const T alpha = scalar_of<T>(call.alpha, member);
                       if (is_zero(alpha)) return;
                       const Index left = from * strip_columns;
                       for (Index top = 0; top < problem.m; top += chunk_rows<T>) {
                         const Index rows = std::min(chunk_rows<T>, problem.m - top);
                         OperandView<T> x = OperandView<T>(call.a, member).from(top, 0);
                         if (x.row_step != 1) {
                           const OperandView<T> gathered = column_major(reinterpret_cast<T*>(scratch), rows);
                           move_block(std::exchange(x, gathered), gathered, rows, 1);
                         }
                         update_strip(x.origin, OperandView<T>(call.b, member).from(0, left), alpha,
                                      OperandView<T>(call.c, member).from(top, left), rows,
                                      std::min(to * strip_columns, problem.n) - left, is_cached);
                       }
                     });
}

}  // namespace

cpu::BlasJob plan_sweeps(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() {
    constexpr std::size_t bytes = chunk_rows<T> * sizeof(T);
    return is_rank_one(problem.routine)
               ? cpu::BlasJob{run_ger<T>, problem.count * divide_up(problem.n, strip_columns), bytes}
               : cpu::BlasJob{run_gemv<T>, problem.count * divide_up(problem.m, strip_rows), bytes};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
