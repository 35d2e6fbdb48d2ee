// trmm and trsm. A task copies some right-hand sides into a panel where each has a lane, so that A's entries
// are only ever broadcast. Register tiles do all but the small triangles on the diagonal.
#include "cpu/blas/blocks.hpp"
#include "cpu/blas/next_member.hpp"
#include "cpu/blas/schedules.hpp"
#include "cpu/blas/tiles.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// An upper triangle is a lower one with the order of rows and of columns reversed.
template <class T, int Packs>
class Panel {
  static constexpr Index side = entries_per_pack<T>;
  static constexpr Index width = Packs * side;
  static constexpr Index step = most_tile_columns<T>(Packs);

 public:
  Panel(const BlasCall& call, std::byte* scratch)
      : call_(call),
        m_(call.problem.m),
        solves_(call.problem.routine == Routine::Trsm),
        has_diagonal_(call.problem.diag == Diag::NonUnit),
        direction_(call.problem.uplo == Uplo::Lower ? 1 : -1),
        panel_(reinterpret_cast<T*>(scratch)),
        first_row_(direction_ > 0 ? panel_ : panel_ + (m_ - 1) * width),
        divisors_(reinterpret_cast<Divisor<T>*>(panel_ + m_ * width)),
        next_a_(call.a, m_, m_, divide_up(call.problem.n, width) * (m_ / step) * (m_ - step) / 2),
        next_c_(call.c, m_, call.problem.n,
                divide_up(call.problem.n, width) * (m_ / step) * (m_ - step) / 2) {
    tile_.a_step = tile_.c_step = direction_ * width;
    tile_.b_row_step = direction_ * call.a.column_step;
    tile_.b_column_step = direction_ * call.a.row_step;
    tile_.conjugate_b = call.a.conjugate;
  }

  void run(Index member, Index first, Index end) {
    const Problem& problem = call_.problem;
    const OperandView<T> c(call_.c, member);
    const T alpha = scalar_of<T>(call_.alpha, member);
    const Block span{0, m_, first * width, std::min(end * width, problem.n)};
    if (is_zero(alpha)) return update_block<T>(problem, c, span, nullptr, 0, zero<T>());
    const Index next = std::min(member + 1, problem.count - 1);
    tile_.fetches = {next_a_.of(next), next_c_.of(next), next_c_.of(member)};

    OperandView<T> a(call_.a, member);
    if (direction_ < 0) a = a.reversed(m_);
    for (Index i = 0; solves_ && has_diagonal_ && i < m_; ++i) divisors_[i] = diagonal_divisor(a(i, i));
    const OperandView<T> panel = column_major(panel_, width).transposed();
    for (Index left = span.left; left < span.right; left += width) {
      const Index columns = std::min(width, span.right - left);
      // Junk in idle lanes could be subnormal, and slow.
      if (columns < width) std::fill_n(as_reals(panel_), m_ * width * parts_of<T>, 0);
      move_block(c.from(0, left), panel, m_, columns);
      solves_ ? solve(a, alpha) : multiply(a, alpha);
      move_block(panel, c.from(0, left), m_, columns);
    }
  }

 private:
  using Row = std::array<Entries<T>, static_cast<std::size_t>(Packs)>;

  template <class Function>
  static BASALT_INLINE Row row_of(const Function& pack_at) {
    Row row;
    BASALT_UNROLL
    for (int i = 0; i < Packs; ++i) row[i] = pack_at(i);
    return row;
  }

  [[nodiscard]] BASALT_INLINE T* address(Index i) const { return first_row_ + i * direction_ * width; }

  [[nodiscard]] BASALT_INLINE Row load(Index i) const {
    return row_of([&](int at) BASALT_INLINE_LAMBDA { return load_entries(address(i) + at * side); });
  }

  BASALT_INLINE void store(Index i, const Row& row) {
    T* const to = address(i);
    BASALT_UNROLL
    for (int at = 0; at < Packs; ++at) store_entries(row[at], to + at * side);
  }

  template <class Factor>
  static BASALT_INLINE Row scaled_row(Factor factor, Row row) {
    with_simplest(factor, [&](auto simplest) BASALT_INLINE_LAMBDA {
      row = row_of([&](int at) BASALT_INLINE_LAMBDA { return times(simplest, row[at]); });
    });
    return row;
  }

  /// `row` plus or minus the products of A's row i with the panel's rows from `top` to just before i.
  template <int Sign>
  [[nodiscard]] BASALT_INLINE Row with_triangle(Row row, const OperandView<T>& a, Index top, Index i) const {
    for (Index p = top; p < i; ++p) {
      const T factor = a(i, p) * LaneOf<T>(Sign);
      const Row other = load(p);
      row = row_of([&](int at) BASALT_INLINE_LAMBDA { return plus_product(row[at], factor, other[at]); });
    }
    return row;
  }

  /// Rows `top` to `bottom` become `beta` times themselves plus `alpha` times A's products with all rows
  /// above.
  BASALT_INLINE void add_rows_above(const OperandView<T>& a, Index top, Index bottom, T alpha, T beta) {
    tile_.depth = top;
    tile_.alpha = alpha;
    tile_.beta = beta;
    tile_kernel<T>(Packs, bottom - top)(tile_, first_row_, &a.stored(top, 0), address(top));
  }

  void solve(const OperandView<T> a, T alpha) {
    for (Index top = 0; top < m_; top += step) {
      const Index bottom = std::min(top + step, m_);
      if (top > 0) add_rows_above(a, top, bottom, T(-1), alpha);
      for (Index i = top; i < bottom; ++i) {
        const Row rest = with_triangle<-1>(top > 0 ? load(i) : scaled_row(alpha, load(i)), a, top, i);
        store(i, has_diagonal_ ? scaled_row(divisors_[i].reciprocal, scaled_row(divisors_[i].scale, rest))
                               : rest);
      }
    }
  }

  void multiply(const OperandView<T> a, T alpha) {
    for (Index top = (m_ - 1) / step * step; top >= 0; top -= step) {
      const Index bottom = std::min(top + step, m_);
      for (Index i = bottom - 1; i >= top; --i) {
        store(i, scaled_row(alpha, with_triangle<1>(has_diagonal_ ? scaled_row(a(i, i), load(i)) : load(i), a,
                                                    top, i)));
      }
      if (top > 0) add_rows_above(a, top, bottom, alpha, T(1));
    }
  }

  const BlasCall& call_;
  Index m_;
  bool solves_;
  bool has_diagonal_;
  Index direction_;
  T* panel_;
  T* first_row_;
  Divisor<T>* divisors_;
  NextMember<T> next_a_;
  NextMember<T> next_c_;
  Tile<T> tile_;
};

template <class T, int Packs>
void run(const BlasCall& call, int /*block*/, Index first, Index end, std::byte* scratch) noexcept {
  Panel<T, Packs> panel(call, scratch);
  cpu::for_each_span(first, end, divide_up(call.problem.n, Packs * entries_per_pack<T>),
                     [&](Index member, Index from, Index to) { panel.run(member, from, to); });
}

template <class T, int Packs = 1>
cpu::BlasJob plan(const Problem& problem) {
  if constexpr (Packs < most_tile_packs) {
    if (tile_packs<T>(problem.n) > Packs) return plan<T, Packs + 1>(problem);
  }
  return {run<T, Packs>, problem.count * divide_up(problem.n, Packs * entries_per_pack<T>),
          problem.m * (Packs * sizeof(Entries<T>) + sizeof(Divisor<T>))};
}

}  // namespace

cpu::BlasJob plan_triangular(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() { return plan<T>(problem); });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
