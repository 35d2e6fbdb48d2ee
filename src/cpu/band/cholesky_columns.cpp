// Band Cholesky a member at a time, with vectors down its columns: for wide bands.
#include "cpu/band/column_solver.hpp"
#include "cpu/band/schedules.hpp"
#include "cpu/dense/column_cholesky.hpp"
#include "kernels/band_cholesky.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// Factors a panel at a time in a copy of the latest columns. Zeros above and below the band let products on
/// rectangles cover it.
template <class T>
class SlidingCholesky {
  static constexpr Index panel = ColumnCholesky<T>::panel;
  /// The rows of one product.
  static constexpr Index strip = 6 * entries_per_pack<T>;

 public:
  SlidingCholesky(const Problem& problem, T* scratch)
      : n_(problem.n), kd_(std::min(problem.kl, problem.n - 1)), scratch_(scratch) {}

  [[nodiscard]] Index room() const { return capacity() * height(); }

  Info factor(const OperandView<T>& a) {
    Info info = 0;
    first_ = 0;
    for (Index left = 0; left < n_; left += panel) {
      const Index width = std::min(panel, n_ - left);
      if (left + width > first_ + capacity()) slide_to(left - kd_);
      std::fill_n(at(left - panel, left).origin, width * height(), zero<T>());
      copy_panel(left, width, a.from(left, left), operand_of(at(left, left)));
      const Index rows = padded<T>(std::min(width + kd_, n_ - left));
      for (Index top = left; top < left + rows; top += strip) {
        const Index k = std::max<Index>(top - kd_, 0);
        if (k >= left) break;
        products_.subtract(at(top, k), ColumnCholesky<T>::adjoint_of(at(left, k)), at(top, left),
                           std::min(strip, left + rows - top), width, left - k);
      }
      const Info in_panel = ColumnCholesky<T>::finish_panel(at(left, left), 0, width, 0, rows);
      if (info == 0 && in_panel != 0) info = static_cast<Info>(left + in_panel);
      copy_panel(left, width, operand_of(at(left, left)), a.from(left, left));
    }
    return info;
  }

 private:
  [[nodiscard]] Index height() const { return scratch_ld<T>(kd_ + 2 * panel + strip) + 1; }
  [[nodiscard]] Index capacity() const { return std::min(n_, 3 * kd_ + 8 * panel); }

  [[nodiscard]] MatrixView<T> at(Index i, Index j) const {
    return {scratch_ + (panel + i - j + (j - first_) * height()), height() - 1};
  }

  void slide_to(Index first) {
    std::copy_n(at(first - panel, first).origin, kd_ * height(), scratch_);
    first_ = first;
  }

  /// The rows that all its columns have go as a block.
  void copy_panel(Index left, Index width, const OperandView<T>& from, const OperandView<T>& to) const {
    const Index common_end = std::max(width, std::min(kd_ + 1, n_ - left));
    if (common_end > width) move_block(from.from(width, 0), to.from(width, 0), common_end - width, width);
    for (Index j = 0; j < width; ++j) {
      const Index end = std::min(j + kd_ + 1, n_ - left);
      for (Index i = j; i < end; i = i + 1 == width ? common_end : i + 1) to.stored(i, j) = from.stored(i, j);
    }
  }

  Index n_;
  Index kd_;
  T* scratch_;
  /// The copy's first column.
  Index first_ = 0;
  TileProducts<T> products_;
};

/// Of band LU's factors, were the triangle one of them.
BandShape<> shape_of(const Problem& problem) {
  const bool is_lower = problem.uplo == Uplo::Lower;
  BandShape<> shape(problem);
  shape.reach = shape.upper = is_lower ? 0 : shape.upper;
  shape.lower = is_lower ? shape.lower : 0;
  return shape;
}

template <class T>
void run(const BandCall& call, int /*block*/, Index first, Index end, std::byte* scratch) noexcept {
  const Problem& problem = call.problem;
  SlidingCholesky<T> cholesky(problem, reinterpret_cast<T*>(scratch));
  for (Index task = first; task < end; ++task) {
    run_band_cholesky<T>(
        SingleThread{}, call, BandShare(problem, task),
        [&](const OperandView<T>& a) { return cholesky.factor(a); },
        [&](const OperandView<T>& stored, T* x) {
          ColumnSolver<T>(shape_of(problem), {stored.origin, call.ldab - 1}, nullptr,
                          reinterpret_cast<PackOf<T>*>(scratch))
              .solve_cholesky(problem.uplo, x);
        });
  }
}

}  // namespace

cpu::BandJob plan_cholesky_columns(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() {
    const Index to_factor =
        problem.routine == Routine::Pbtrs ? 0 : SlidingCholesky<T>(problem, nullptr).room();
    const Index to_solve =
        problem.nrhs == 0 ? 0 : ColumnSolver<T>::scratch_packs(shape_of(problem)) * lanes_of<T>;
    return cpu::BandJob{run<T>, BandShare::count(problem),
                        static_cast<std::size_t>(std::max(to_factor, to_solve)) * sizeof(T)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
