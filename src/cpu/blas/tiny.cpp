// Products whose A fits in a few short vectors. Loads and stores have exactly a column's length, since one
// that reached into the next member would make that wait.
#include <cstring>

#include "cpu/blas/blocks.hpp"
#include "cpu/blas/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <class T, int Rows>
class ShortColumn {
  using Real = LaneOf<T>;
  static constexpr int parts = parts_of<T>;
  static constexpr int reals = Rows * parts;
  static constexpr int width =
      std::clamp<int>(std::bit_ceil(unsigned{reals}), 16 / sizeof(Real), lanes_of<T>);
  static constexpr int vectors = divide_up(reals, width);
  using Vector = typename RawVector<Real, width>::Type;
  using Lanes = std::make_integer_sequence<int, width>;

 public:
  static BASALT_INLINE ShortColumn zeros() {
    return of([](int /*v*/) BASALT_INLINE_LAMBDA { return Vector{}; });
  }

  static BASALT_INLINE ShortColumn gather(const T* from, Index step) {
    return of([&](int v) BASALT_INLINE_LAMBDA { return gathered(from, step, v * width, Lanes()); });
  }

  static BASALT_INLINE ShortColumn load(const T* from) {
    return of([&](int v) BASALT_INLINE_LAMBDA {
      if ((v + 1) * width > reals) return gathered(from, 1, v * width, Lanes());
      Vector whole;
      std::memcpy(&whole, as_reals(from) + v * width, sizeof(whole));
      return whole;
    });
  }

  BASALT_INLINE void store(T* to) const {
    BASALT_UNROLL
    for (int v = 0; v < reals / width; ++v)
      std::memcpy(as_reals(to) + v * width, &vectors_[v], sizeof(Vector));
    BASALT_UNROLL
    for (int at = reals / width * width; at < reals; ++at)
      as_reals(to)[at] = vectors_[at / width][at % width];
  }

  /// With the parts of each entry exchanged, and then multiplied by these signs.
  [[nodiscard]] BASALT_INLINE ShortColumn swapped(Real even, Real odd) const {
    return of([&](int v) BASALT_INLINE_LAMBDA { return swap(vectors_[v], Lanes()); }).with_signs(even, odd);
  }
  [[nodiscard]] BASALT_INLINE ShortColumn with_signs(Real even, Real odd) const {
    return of([&](int v) BASALT_INLINE_LAMBDA { return vectors_[v] * signs(even, odd, Lanes()); });
  }

  friend BASALT_INLINE ShortColumn operator+(const ShortColumn& a, const ShortColumn& b) {
    return of([&](int v) BASALT_INLINE_LAMBDA { return a.vectors_[v] + b.vectors_[v]; });
  }
  friend BASALT_INLINE ShortColumn operator*(const ShortColumn& a, Real factor) {
    return of([&](int v) BASALT_INLINE_LAMBDA { return a.vectors_[v] * factor; });
  }

  [[nodiscard]] BASALT_INLINE ShortColumn scaled_by(T factor) const {
    if constexpr (is_complex<T>) {
      return factor.im == 0 ? *this * factor.re : *this * factor.re + swapped(-1, 1) * factor.im;
    } else {
      return *this * factor;
    }
  }

 private:
  template <class Function>
  static BASALT_INLINE ShortColumn of(const Function& vector_at) {
    ShortColumn column;
    BASALT_UNROLL
    for (int v = 0; v < vectors; ++v) column.vectors_[v] = vector_at(v);
    return column;
  }

  template <int... Lane>
  static BASALT_INLINE Vector gathered(const T* from, Index step, int first,
                                       std::integer_sequence<int, Lane...> /*lanes*/) {
    return Vector{
        (first + Lane < reals ? as_reals(from + (first + Lane) / parts * step)[Lane % parts] : 0)...};
  }
  template <int... Lane>
  static BASALT_INLINE Vector swap(Vector vector, std::integer_sequence<int, Lane...> /*lanes*/) {
    return __builtin_shufflevector(vector, vector, (Lane ^ 1)...);
  }
  template <int... Lane>
  static BASALT_INLINE Vector signs(Real even, Real odd, std::integer_sequence<int, Lane...> /*lanes*/) {
    return Vector{(Lane % 2 == 0 ? even : odd)...};
  }

  Vector vectors_[vectors];
};

/// A member's A in registers. `depth` is Fixed for a square one.
template <class T, int Rows, class Depth>
class HeldMatrix {
  using Column = ShortColumn<T, Rows>;

 public:
  BASALT_INLINE HeldMatrix(const OperandView<T>& a, Depth depth, bool conjugate_b) : depth_(depth) {
    BASALT_UNROLL
    for (int p = 0; p < cpu::tiny_size; ++p) {
      const T* from = a.origin + p * a.column_step;
      columns_[p] = p >= depth        ? Column::zeros()
                    : a.row_step == 1 ? Column::load(from)
                                      : Column::gather(from, a.row_step);
      if constexpr (is_complex<T>) {
        if (a.conjugate) columns_[p] = columns_[p].with_signs(1, -1);
        turned_[p] = conjugate_b ? columns_[p].swapped(1, -1) : columns_[p].swapped(-1, 1);
      }
    }
  }

  [[nodiscard]] BASALT_INLINE Column times(const T* b, Index step) const {
    Column sum = columns_[0] * as_reals(b)[0];
    BASALT_UNROLL
    for (int p = 0; p < cpu::tiny_size; ++p) {
      if (p >= depth_) break;
      if (p > 0) sum = sum + columns_[p] * as_reals(b + p * step)[0];
      if constexpr (is_complex<T>) sum = sum + turned_[p] * b[p * step].im;
    }
    return sum;
  }

 private:
  Depth depth_;
  Column columns_[cpu::tiny_size];
  /// Multiplied by the imaginary unit of B.
  Column turned_[cpu::tiny_size];
};

constexpr Index strip_columns = 256;

template <class T, int Rows, class Depth>
[[gnu::noinline]] void multiply(const BlasCall& given, Depth depth, Index first, Index end, T* scratch) {
  using Column = ShortColumn<T, Rows>;
  // No store can change a copy, so its fields may stay in registers.
  const BlasCall call = given;
  const Problem& problem = given.problem;
  const bool expands = is_mirrored(problem.routine);
  const bool is_plain = !is_rank_k(problem.routine) && call.c.row_step == 1;
  T* const expanded = scratch + Rows * strip_columns;
  const Index strips = divide_up(problem.n, strip_columns);
  Index member = first / strips;
  Index left = first % strips * strip_columns;
  for (Index task = first; task < end; ++task) {
    const Index right = std::min(left + strip_columns, call.problem.n);
    const T alpha = scalar_of<T>(call.alpha, member);
    const T beta = scalar_of<T>(call.beta, member);
    if (!is_zero(alpha)) {
      OperandView<T> a(call.a, member);
      if (expands) {
        for (int at = 0; at < Rows * Rows; ++at) expanded[at] = entry_of_a(problem, a, at % Rows, at / Rows);
        a = column_major(expanded, Rows);
      }
      const HeldMatrix<T, Rows, Depth> held(a, depth, call.b.conjugate);
      const T* b = call.b.members.at<T>(member) + left * call.b.column_step;
      T* c = is_plain ? call.c.members.at<T>(member) + left * call.c.column_step : scratch;
      const Index c_step = is_plain ? call.c.column_step : Rows;
      const bool adds = is_plain && !is_zero(beta);
      for (Index j = left; j < right; ++j, b += call.b.column_step, c += c_step) {
        const Column product = held.times(b, call.b.row_step).scaled_by(alpha);
        (adds ? product + Column::load(c).scaled_by(beta) : product).store(c);
      }
    }
    if (is_zero(alpha) || !is_plain) {
      update_block<T>(problem, {given.c, member}, {0, Rows, left, right}, is_zero(alpha) ? nullptr : scratch,
                      Rows, beta);
    }
    left = right == call.problem.n ? 0 : right;
    member += left == 0 ? 1 : 0;
  }
}

template <class T, int Rows = 1>
void run(const BlasCall& call, int block, Index first, Index end, std::byte* scratch) noexcept {
  if constexpr (Rows < cpu::tiny_size) {
    if (call.problem.m > Rows) return run<T, Rows + 1>(call, block, first, end, scratch);
  }
#ifndef BASALT_MINIMAL_KERNELS
  if (call.problem.k == Rows)
    return multiply<T, Rows>(call, Fixed<Rows>(), first, end, reinterpret_cast<T*>(scratch));
#endif
  multiply<T, Rows>(call, static_cast<int>(call.problem.k), first, end, reinterpret_cast<T*>(scratch));
}

}  // namespace

cpu::BlasJob plan_tiny(const Problem& problem, int block) {
  if (is_triangular(problem.routine)) return plan_tiny_triangular(problem, block);
  return with_value(problem.precision, [&]<class T>() {
    return cpu::BlasJob{run<T>, problem.count * divide_up(problem.n, strip_columns),
                        cpu::tiny_size * (strip_columns + cpu::tiny_size) * sizeof(T)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
