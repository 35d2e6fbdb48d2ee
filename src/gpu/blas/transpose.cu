#include "gpu/blas/jobs.hpp"
#include "gpu/blas/plans.hpp"
#include "kernels/blas_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// Tiles of C that are all nearly full. A narrow matrix gets longer ones.
struct Tiling {
  int rows;
  int columns;

  Tiling(const Problem& problem, const Variant& variant)
      : rows(edge(problem.m, problem.n, variant)), columns(edge(problem.n, problem.m, variant)) {}

  /// Odd, so that rows and columns both spread over the banks.
  [[nodiscard]] BASALT_INLINE int pitch() const { return columns | 1; }
  [[nodiscard]] BASALT_INLINE int entries() const { return rows * pitch(); }

 private:
  static int edge(Index size, Index other, const Variant& variant) {
    int longest = variant.block;
    while (longest < variant.threads && 2 * other * longest <= Index{variant.block} * variant.block)
      longest *= 2;
    if (size <= longest) return static_cast<int>(size);
    return round_up(static_cast<int>(ceil_div(size, ceil_div(size, longest))), 8);
  }
};

/// Spreads a block over the lines of a tile, with neighbouring threads along a line.
class Sweep {
 public:
  Sweep(int length, int threads) : length_(length), lines_at_once_(threads / length) {}

  /// Calls `function(along, line)` for each entry of a tile that may be cut short.
  template <class Function>
  BASALT_DEVICE void operator()(int length, int lines, const Function& function) const {
    const int first = length_.quotient(Thread::rank());
    const int along = Thread::rank() - first * length_.value();
    if (first >= lines_at_once_ || along >= length) return;
    for (int line = first; line < lines; line += lines_at_once_) function(along, line);
  }

 private:
  IntDivisor length_;
  int lines_at_once_;
};

/// In place, the block of a tile below the diagonal also moves its mirror image.
template <class T>
class BlockTranspose {
 public:
  static constexpr int max_threads = 512;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    const int tiles = problem.routine == Routine::TransposeInPlace ? 2 : 1;
    const Tiling tiling(problem, variant);
    return jobs(problem, tiling).grid(1, variant.threads, tiles * tiling.entries() * int{sizeof(T)});
  }

  BlockTranspose(const BlasCall& call, const Variant& variant)
      : from_(call.a),
        to_(call.c),
        m_(static_cast<int>(call.problem.m)),
        n_(static_cast<int>(call.problem.n)),
        in_place_(call.problem.routine == Routine::TransposeInPlace),
        tiling_(call.problem, variant),
        along_rows_(tiling_.columns, variant.threads),
        along_columns_(tiling_.rows, variant.threads),
        jobs_(jobs(call.problem, tiling_)) {}

  BASALT_DEVICE void operator()() const {
    jobs_.for_each(0, 1, [&](const Job& job) {
      if (in_place_ && job.down < job.across) return;
      const bool has_mirror = in_place_ && job.down != job.across;
      const Job mirror{job.member, job.across, job.down};
      T* const staged = scratch_at<T>(0);
      fetch(job, staged);
      if (has_mirror) fetch(mirror, staged + tiling_.entries());
      Thread::commit_copies();
      Thread::wait_copies<0>();
      Block::sync();
      store(job, staged);
      if (has_mirror) store(mirror, staged + tiling_.entries());
      if constexpr (!starts_every_block) Block::sync();
    });
  }

 private:
  static Jobs jobs(const Problem& problem, const Tiling& tiling) {
    return {ceil_div(problem.m, tiling.rows), ceil_div(problem.n, tiling.columns), problem.count};
  }

  [[nodiscard]] BASALT_DEVICE int rows(const Job& job) const {
    return std::min(tiling_.rows, m_ - job.down * tiling_.rows);
  }
  [[nodiscard]] BASALT_DEVICE int columns(const Job& job) const {
    return std::min(tiling_.columns, n_ - job.across * tiling_.columns);
  }
  [[nodiscard]] BASALT_DEVICE T* corner(const Operand& operand, const Job& job) const {
    return &OperandView<T>(operand, job.member).stored(job.down * tiling_.rows, job.across * tiling_.columns);
  }

  BASALT_DEVICE void fetch(const Job& job, T* staged) const {
    const T* from = corner(from_, job);
    along_rows_(columns(job), rows(job), [&](int j, int i) {
      Thread::copy_async(staged + i * tiling_.pitch() + j, from + i * from_.row_step + j, true);
    });
  }

  BASALT_DEVICE void store(const Job& job, const T* staged) const {
    T* to = corner(to_, job);
    along_columns_(rows(job), columns(job), [&](int i, int j) {
      to[i + j * to_.column_step] = conjugate_if(from_.conjugate, staged[i * tiling_.pitch() + j]);
    });
  }

  Operand from_;
  Operand to_;
  int m_;
  int n_;
  bool in_place_;
  Tiling tiling_;
  Sweep along_rows_;
  Sweep along_columns_;
  Jobs jobs_;
};

}  // namespace

std::optional<BlasPlan> plan_block_transpose(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision,
                    [&]<class T>() { return plan_kernel<BlockTranspose<T>>(problem, variant); });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
