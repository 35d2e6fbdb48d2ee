// One member at a time, with vectors down its columns. A task is a member, or in unmqr a strip of its C.
#include "cpu/dense/column_cholesky.hpp"
#include "cpu/dense/column_lu.hpp"
#include "cpu/dense/column_qr.hpp"
#include "cpu/dense/column_solves.hpp"
#include "cpu/dense/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

constexpr Index most_strip_columns = 192;

bool inverts(Routine routine) { return routine == Routine::Getri || routine == Routine::Inverse; }
Index tasks_per_member(const Problem& problem) {
  return problem.routine == Routine::Unmqr ? divide_up(problem.nrhs, most_strip_columns) : 1;
}

/// A thread's scratch: the padded copy, and then what the routine needs besides. Sizes count entries.
template <class T>
struct ScratchLayout {
  Index ld;
  Index copied_columns;
  Index spare;

  ScratchLayout(const Problem& problem, int block)
      : ld(scratch_ld<T>(problem.m)), copied_columns(problem.n), spare(ld) {
    const Routine routine = problem.routine;
    if (only_solves(routine)) copied_columns = 0;
    if (routine == Routine::Unmqr) copied_columns = divide_up(problem.nrhs, tasks_per_member(problem));
    // A strip, the divisors, the pivots and the permutation.
    if (inverts(routine)) spare = ld * (ColumnLu<T>::strip_rows + 4);
    if (is_dense_cholesky(routine)) spare += ColumnCholesky<T>::strip * ColumnCholesky<T>::strip;
    if (has_reflectors(routine)) spare = ColumnQr<T>::room(problem.m, block);
  }
};

template <class T>
class Tasks {
  using Algebra = ColumnAlgebra<T>;

 public:
  Tasks(const DenseCall& call, int block, T* scratch)
      : call_(call),
        m_(call.problem.m),
        n_(call.problem.n),
        block_(block),
        layout_(call.problem, block),
        copy_{scratch, layout_.ld},
        spare_(copy_.column(layout_.copied_columns)) {}

  void run(Index first, Index end) {
    const Routine routine = call_.problem.routine;
    const Index strips = tasks_per_member(call_.problem);
    for (Index task = first; task < end; ++task) {
      const Index member = task / strips;
      const Index next_bytes = (member + 1) * strips < end ? bytes_to_fetch() : 0;
      products_.fetch(call_.a.members.at<T>(next_bytes > 0 ? member + 1 : member), next_bytes, tile_terms());
      if (routine == Routine::Getrf || routine == Routine::Gesv) factor_lu(member);
      if (routine == Routine::Potrf || routine == Routine::Posv)
        call_.info[member] =
            ColumnCholesky<T>(products_, copy_, n_).factor(stored_a<T>(call_, member), spare_);
      if (routine == Routine::Geqrf) factor_qr(member);
      if (routine == Routine::Unmqr) apply_q(member, task % strips * layout_.copied_columns);
      if (inverts(routine)) invert(member);
      if (only_solves(routine) || routine == Routine::Gesv || routine == Routine::Posv)
        ColumnSolves<T>(call_, spare_).solve(member, only_solves(routine) ? next_bytes : 0);
    }
  }

 private:
  /// Of a member's A: none if it is mostly padding, or would push this member out of the cache.
  [[nodiscard]] Index bytes_to_fetch() const {
    constexpr Index most_entries = (Index{256} << 10) / sizeof(T);
    const Index span = (m_ - 1) * call_.a.row_step + (n_ - 1) * call_.a.column_step + 1;
    return span > most_entries || span > 2 * m_ * n_ ? 0 : span * Index{sizeof(T)};
  }

  /// Roughly, for the cheapest factorisation.
  [[nodiscard]] Index tile_terms() const {
    return m_ / entries_per_pack<T> * n_ / 8 * std::min(m_, n_) * parts_of<T> / 16;
  }

  void factor_lu(Index member) {
    const OperandView<T> a = stored_a<T>(call_, member);
    Algebra::stage(a, copy_, m_, n_);
    ColumnLu<T> lu(products_, copy_, m_, n_, call_.pivots.at<Pivot>(member));
    lu.factor(spare_);
    move_block(operand_of(copy_), a, m_, n_);
    call_.info[member] = lu.outcome();
  }

  void invert(Index member) {
    const bool has_factors = call_.problem.routine == Routine::Getri;
    T* const after_strip = spare_ + layout_.ld * ColumnLu<T>::strip_rows;
    auto* const sources = reinterpret_cast<Pivot*>(after_strip + 2 * n_);
    Pivot* const pivots = has_factors ? call_.pivots.at<Pivot>(member) : sources + n_;
    Algebra::stage(stored_a<T>(call_, member), copy_, n_, n_);
    ColumnLu<T> lu(products_, copy_, n_, n_, pivots);
    if (!has_factors) lu.factor(spare_);
    store_determinant<T>(call_, member, [&](Index j) { return std::pair(copy_(j, j), pivots[j]); });
    const OperandView<T> x(has_factors ? call_.a : call_.b, member);
    call_.info[member] = lu.outcome();
    if (call_.info[member] != 0) return spoil(x, n_, n_);
    lu.invert(x, spare_, reinterpret_cast<Divisor<T>*>(after_strip), sources);
  }

  void factor_qr(Index member) {
    const OperandView<T> a = stored_a<T>(call_, member);
    Algebra::stage(a, copy_, m_, n_);
    ColumnQr<T>(products_, m_, block_, spare_).factor(call_, copy_, n_, call_.tau.at<T>(member));
    move_block(operand_of(copy_), a, m_, n_);
  }

  void apply_q(Index member, Index left) {
    const OperandView<T> c = OperandView<T>(call_.b, member).from(0, left);
    const Index columns = std::min(layout_.copied_columns, call_.problem.nrhs - left);
    Algebra::stage(c, copy_, m_, columns);
    ColumnQr<T>(products_, m_, block_, spare_)
        .apply(call_, {call_.a, member}, call_.tau.at<T>(member), copy_, columns);
    move_block(operand_of(copy_), c, m_, columns);
  }

  const DenseCall& call_;
  Index m_;
  Index n_;
  int block_;
  ScratchLayout<T> layout_;
  MatrixView<T> copy_;
  T* spare_;
  TileProducts<T> products_;
};

template <class T>
void run(const DenseCall& call, int block, Index first, Index end, std::byte* scratch) noexcept {
  Tasks<T>(call, block, reinterpret_cast<T*>(scratch)).run(first, end);
}

}  // namespace

cpu::DenseJob plan_dense_columns(const Problem& problem, int block) {
  return with_value(problem.precision, [&]<class T>() {
    const ScratchLayout<T> layout(problem, block);
    return cpu::DenseJob{
        run<T>, problem.count * tasks_per_member(problem),
        static_cast<std::size_t>(layout.ld * layout.copied_columns + layout.spare) * sizeof(T)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
