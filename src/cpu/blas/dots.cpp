// A transposed matrix times a few vectors: each entry of C is an inner product of two contiguous runs.
#include "cpu/blas/blocks.hpp"
#include "cpu/blas/one_stream.hpp"
#include "cpu/blas/schedules.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

constexpr Index strip_rows = 32;
/// Leaves room for a whole pack after the last row.
constexpr Index products_ld = 2 * strip_rows;
/// The vectors that share a pass over the matrix, if there are several.
constexpr int widest = vector_registers / 8;

/// Stores the sum of each pack's lanes, and may go on to the end of a pack.
template <class Real, int Count>
BASALT_INLINE void store_totals(Pack<Real> (&sums)[Count], Real* to) {
  constexpr int lanes = lanes_of<Real>;
  constexpr int packs = divide_up(Count, lanes);
  BASALT_UNROLL
  for (int round = 1; round < lanes; round *= 2) {
    BASALT_UNROLL
    for (int i = 0; i < Count; i += 2) {
      sums[i / 2] = shuffle<Unzip<0, 1>>(sums[i], sums[i + 1]) + shuffle<Unzip<1, 1>>(sums[i], sums[i + 1]);
    }
  }
  BASALT_UNROLL
  for (int i = 0; i < packs; ++i) sums[i].store(to + i * lanes);
}

/// How rows are fetched before they are needed.
struct Lead {
  /// 0 for not at all.
  Index entries = 0;
  bool as_one_stream = false;
};

/// The products of a few rows with a few vectors. Those beyond `rows` and `columns` repeat the last.
template <class T, int Height, int Width>
BASALT_INLINE void multiply_rows(const OperandView<T>& a, Index rows, const OperandView<T>& x, Index columns,
                                 Index length, Lead lead, T* products) {
  using Real = LaneOf<T>;
  const T* starts[Height];
  const T* vectors[Width];
  Entries<T> sums[Width][Height * parts_of<T>] = {};
  repeat(Fixed<Height>(),
         [&](int i) BASALT_INLINE_LAMBDA { starts[i] = &a.stored(std::min<Index>(i, rows - 1), 0); });
  repeat(Fixed<Width>(),
         [&](int j) BASALT_INLINE_LAMBDA { vectors[j] = &x.stored(0, std::min<Index>(j, columns - 1)); });
  const Real sign = a.conjugate ? -1 : 1;
  for_each_pack<T>(length, [&](Index at, auto range) BASALT_INLINE_LAMBDA {
    if (lead.as_one_stream) {
      fetch_as_one_stream<Height>(starts[0], at);
    } else if (lead.entries != 0 && at * sizeof(T) % cache_line == 0) {
      repeat(Fixed<Height>(),
             [&](int i) BASALT_INLINE_LAMBDA { prefetch_line(starts[i] + at + lead.entries); });
    }
    repeat(Fixed<Width * Height>(), [&](int pair) BASALT_INLINE_LAMBDA {
      const Entries<T> row = load_entries(starts[pair % Height] + at, range);
      const Entries<T> factors = load_entries(vectors[pair / Height] + at, range);
      Entries<T>* const sum = sums[pair / Height] + pair % Height * parts_of<T>;
      if constexpr (is_complex<T>) {
        sum[0] = sum[0] + row * (factors * alternating(Real(1), -sign));
        sum[1] = sum[1] + row * (swap_parts(factors) * alternating(Real(1), sign));
      } else {
        sum[0] = sum[0] + row * factors;
      }
    });
  });
  repeat(Fixed<Width>(),
         [&](int j) BASALT_INLINE_LAMBDA { store_totals(sums[j], as_reals(products + j * products_ld)); });
}

/// Some pages on, in whole passes.
template <class T>
Lead lead_for(const Problem& problem, Index row_step, int height) {
  if (may_be_cached<T>(problem)) return {};
  return {divide_up<Index>(lead_entries<T>, height * problem.k) * height * row_step,
          form_one_stream<T>(problem.k, row_step)};
}

template <class T, int Height, int Width>
void run(const BlasCall& call, int /*block*/, Index first, Index end, std::byte* scratch) noexcept {
  const Problem& problem = call.problem;
  const bool transposes = cpu::dots_transposes(problem);
  const Operand matrix = transposes ? call.b.transposed() : call.a;
  const Operand vectors = transposes ? call.a.transposed() : call.b;
  const Operand results = transposes ? call.c.transposed() : call.c;
  const Index rows = std::max(problem.m, problem.n);
  const Index columns = std::min(problem.m, problem.n);
  const Lead lead = lead_for<T>(problem, matrix.row_step, Height);
  const bool copies_x = vectors.row_step != 1 || vectors.conjugate;
  T* const products = reinterpret_cast<T*>(scratch);
  const OperandView<T> copies = column_major(products + widest * products_ld, problem.k);

  const auto multiply = [&](Index member, Index from, Index to) BASALT_INLINE_LAMBDA {
    const T alpha = scalar_of<T>(call.alpha, member);
    const T beta = scalar_of<T>(call.beta, member);
    const OperandView<T> c(results, member);
    const Block span{from * strip_rows, std::min(to * strip_rows, rows), 0, columns};
    if (is_zero(alpha)) return update_block<T>(problem, c, span, nullptr, 0, beta);

    const OperandView<T> a(matrix, member);
    if (copies_x) move_block({vectors, member}, copies, problem.k, columns);
    const OperandView<T> x = copies_x ? copies : OperandView<T>(vectors, member);
    for (Index top = span.top; top < span.bottom; top += strip_rows) {
      for (Index left = 0; left < columns; left += Width) {
        const Block block{top, std::min(top + strip_rows, span.bottom), left,
                          std::min(left + Width, columns)};
        for (Index i = top; i < block.bottom; i += Height) {
          multiply_rows<T, Height, Width>(a.from(i, 0), block.bottom - i, x.from(0, left), block.columns(),
                                          problem.k, left == 0 ? lead : Lead(), products + (i - top));
        }
        for (Index j = 0; j < block.columns(); ++j)
          scale_packs(alpha, products + j * products_ld, block.rows());
        update_block<T>(problem, c, block, products, products_ld, beta);
      }
    }
  };
  cpu::for_each_span(first, end, divide_up(rows, strip_rows), multiply);
}

}  // namespace

cpu::BlasJob plan_dots(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() {
    const auto [columns, rows] = std::minmax(problem.m, problem.n);
    // Eight sums hide the latency of a multiply-add. A complex row takes two.
    constexpr int low = 4 / parts_of<T>;
    const auto kernel = [&] {
      if (columns > 1) return run<T, low, widest>;
      // Fewer rows keep closer to the order of memory.
      if (lead_for<T>(problem, problem.k, 1).as_one_stream)
        return run<T, std::min(low, vector_registers / 8), 1>;
      return rows > low ? run<T, 2 * low, 1> : run<T, low, 1>;
    };
    return cpu::BlasJob{kernel(), problem.count * divide_up(rows, strip_rows),
                        (widest * products_ld + problem.k * columns) * sizeof(T)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
