// trmm and trsm with a triangle so small that it stays in registers, and one right-hand side at a time.
#include "cpu/blas/blocks.hpp"
#include "cpu/blas/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

constexpr Index strip_columns = 256;

/// A lower triangle. An upper one comes with its rows and columns reversed.
template <class T, int Order, bool Solves>
class HeldTriangle {
 public:
  BASALT_INLINE HeldTriangle(const OperandView<T>& a, bool has_diagonal) : has_diagonal_(has_diagonal) {
    BASALT_UNROLL
    for (int i = 0; i < Order; ++i) {
      BASALT_UNROLL
      for (int j = 0; j < i; ++j) entries_[i][j] = a(i, j);
      entries_[i][i] = has_diagonal ? a(i, i) : T(1);
      if constexpr (Solves) divisors_[i] = diagonal_divisor(entries_[i][i]);
    }
  }

  BASALT_INLINE void apply(T alpha, T* column, Index step) const {
    T x[Order];
    BASALT_UNROLL
    for (int i = 0; i < Order; ++i) x[i] = scaled(alpha, column[i * step]);
    BASALT_UNROLL
    for (int i = 0; i < Order; ++i) {
      T sum = !Solves && has_diagonal_ ? entries_[i][i] * x[i] : x[i];
      BASALT_UNROLL
      for (int j = 0; j < i; ++j)
        sum = Solves ? minus_product(sum, entries_[i][j], x[j]) : sum + entries_[i][j] * x[j];
      if constexpr (Solves) x[i] = sum = has_diagonal_ ? divisors_[i].divide(sum) : sum;
      column[i * step] = sum;
    }
  }

 private:
  bool has_diagonal_;
  T entries_[Order][Order];
  Divisor<T> divisors_[Order];
};

template <class T, int Order, bool Solves>
void run(const BlasCall& given, int /*block*/, Index first, Index end, std::byte* /*scratch*/) noexcept {
  // No store can change a copy, so its fields may stay in registers.
  const BlasCall call = given;
  const bool is_lower = call.problem.uplo == Uplo::Lower;
  const auto of_member = [&](Index member, Index from, Index to) BASALT_INLINE_LAMBDA {
    const Block strip{0, Order, from * strip_columns, std::min(to * strip_columns, call.problem.n)};
    const T alpha = scalar_of<T>(call.alpha, member);
    if (is_zero(alpha))
      return update_block<T>(given.problem, {given.c, member}, strip, nullptr, 0, zero<T>());
    const OperandView<T> a(call.a, member);
    const OperandView<T> c(call.c, member);
    const HeldTriangle<T, Order, Solves> triangle(is_lower ? a : a.reversed(Order),
                                                  call.problem.diag == Diag::NonUnit);
    for (Index j = strip.left; j < strip.right; ++j)
      triangle.apply(alpha, &c.stored(is_lower ? 0 : Order - 1, j), is_lower ? c.row_step : -c.row_step);
  };
  cpu::for_each_span(first, end, divide_up(call.problem.n, strip_columns), of_member);
}

template <class T, int Order = 1>
cpu::BlasJob plan(const Problem& problem) {
  if constexpr (Order < cpu::tiny_size) {
    if (problem.m > Order) return plan<T, Order + 1>(problem);
  }
  return {problem.routine == Routine::Trsm ? run<T, Order, true> : run<T, Order, false>,
          problem.count * divide_up(problem.n, strip_columns)};
}

}  // namespace

cpu::BlasJob plan_tiny_triangular(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() { return plan<T>(problem); });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
