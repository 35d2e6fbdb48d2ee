// A transposed matrix times a few vectors: each entry of C is an inner product of two contiguous runs.
#include "cpu/blas/blocks.hpp"
#include "cpu/blas/schedules.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

constexpr Index strip_rows = 32;
/// Enough to hide the latency of a multiply-add. A complex row takes two.
constexpr int sums_at_once = 8;

/// Stores the sum of each pack's lanes, and may go on to the end of a pack.
template <class Real>
BASALT_INLINE void store_totals(Pack<Real> (&sums)[sums_at_once], Real* to) {
  constexpr int lanes = lanes_of<Real>;
  constexpr int packs = divide_up(sums_at_once, lanes);
  BASALT_UNROLL
  for (int round = 1; round < lanes; round *= 2) {
    BASALT_UNROLL
    for (int i = 0; i < sums_at_once; i += 2) {
      sums[i / 2] = shuffle<Unzip<0, 1>>(sums[i], sums[i + 1]) + shuffle<Unzip<1, 1>>(sums[i], sums[i + 1]);
    }
  }
  BASALT_UNROLL
  for (int i = 0; i < packs; ++i) sums[i].store(to + i * lanes);
}

/// The products of x with a few rows, of which only `rows` exist.
template <class T>
BASALT_INLINE void multiply_rows(const OperandView<T>& a, Index rows, const T* x, Index length, T alpha,
                                 T* products) {
  using Real = LaneOf<T>;
  constexpr int parts = parts_of<T>;
  constexpr int height = sums_at_once / parts;
  const T* starts[height];
  Entries<T> sums[sums_at_once];
  BASALT_UNROLL
  for (int i = 0; i < height; ++i) starts[i] = a.origin + std::min<Index>(i, rows - 1) * a.row_step;
  BASALT_UNROLL
  for (Entries<T>& sum : sums) sum = Entries<T>(0);
  const Real sign = a.conjugate ? -1 : 1;
  const Index ahead = height * a.row_step;
  for_each_pack<T>(length, [&](Index at, auto range) BASALT_INLINE_LAMBDA {
    const Entries<T> factors = load_entries(x + at, range);
    BASALT_UNROLL
    for (int i = 0; i < height; ++i) {
      const Entries<T> row = load_entries(starts[i] + at, range);
      prefetch_line(starts[i] + at + ahead);
      if constexpr (is_complex<T>) {
        sums[2 * i] = sums[2 * i] + row * (factors * alternating(Real(1), -sign));
        sums[2 * i + 1] = sums[2 * i + 1] + row * (swap_parts(factors) * alternating(Real(1), sign));
      } else {
        sums[i] = sums[i] + row * factors;
      }
    }
  });
  store_totals(sums, as_reals(products));
  scale_packs(alpha, products, height);
}

template <class T>
void run(const BlasCall& call, int /*block*/, Index first, Index end, std::byte* scratch) noexcept {
  constexpr int height = sums_at_once / parts_of<T>;
  const Problem& problem = call.problem;
  const bool transposes = cpu::dots_transposes(problem);
  const Operand matrix = transposes ? call.b.transposed() : call.a;
  const Operand vectors = transposes ? call.a.transposed() : call.b;
  const Operand results = transposes ? call.c.transposed() : call.c;
  const Index rows = std::max(problem.m, problem.n);
  const Index columns = std::min(problem.m, problem.n);
  const bool copies_x = vectors.row_step != 1 || vectors.conjugate;
  T* const products = reinterpret_cast<T*>(scratch);
  T* const copies = products + 2 * strip_rows;

  cpu::for_each_span(first, end, divide_up(rows, strip_rows),
                     [&](Index member, Index from, Index to) BASALT_INLINE_LAMBDA {
                       const T alpha = scalar_of<T>(call.alpha, member);
                       const T beta = scalar_of<T>(call.beta, member);
                       const OperandView<T> c(results, member);
                       const Block span{from * strip_rows, std::min(to * strip_rows, rows), 0, columns};
                       if (is_zero(alpha)) return update_block<T>(problem, c, span, nullptr, 0, beta);

                       const OperandView<T> a(matrix, member);
                       OperandView<T> x(vectors, member);
                       if (copies_x) {
                         move_block(x, column_major(copies, problem.k), problem.k, columns);
                         x = column_major(copies, problem.k);
                       }
                       for (Index top = span.top; top < span.bottom; top += strip_rows) {
                         const Index bottom = std::min(top + strip_rows, span.bottom);
                         for (Index j = 0; j < columns; ++j) {
                           for (Index i = top; i < bottom; i += height) {
                             multiply_rows(a.from(i, 0), bottom - i, &x.stored(0, j), problem.k, alpha,
                                           products + (i - top));
                           }
                           update_block<T>(problem, c, {top, bottom, j, j + 1}, products, 0, beta);
                         }
                       }
                     });
}

}  // namespace

cpu::BlasJob plan_dots(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() {
    return cpu::BlasJob{run<T>, problem.count * divide_up(std::max(problem.m, problem.n), strip_rows),
                        (2 * strip_rows + problem.k * std::min(problem.m, problem.n)) * sizeof(T)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
