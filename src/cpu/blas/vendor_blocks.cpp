// A task is one call. Every member is cut alike, whatever the number of threads, so that its bits do not
// depend on its place in the batch.
#include "cpu/blas/vendor_blocks.hpp"

#include <algorithm>
#include <limits>

#include "cpu/simd/sizes.hpp"
#include "cpu/vendor.hpp"
#include "cpu/workers.hpp"
#include "kernels/blas_view.hpp"

namespace basalt::cpu {
namespace {

Index leading_dimension(const Operand& matrix) { return std::max(matrix.row_step, matrix.column_step); }

template <class T>
std::complex<double> widened(T x) {
  if constexpr (is_complex<T>) {
    return {x.re, x.im};
  } else {
    return x;
  }
}

template <class T>
void run(const BlasCall& call, int block, Index first, Index end, std::byte* /*scratch*/) noexcept {
  const Problem& problem = call.problem;
  const Index down = divide_up(problem.m, block);
  const Index across = divide_up(problem.n, block);
  for (Index task = first; task < end; ++task) {
    const Index member = task / (down * across);
    const Index top = problem.m * (task % down) / down;
    const Index rows = problem.m * (task % down + 1) / down - top;
    const Index left = problem.n * (task / down % across) / across;
    const Index columns = problem.n * (task / down % across + 1) / across - left;
    const T alpha = scalar_of<T>(call.alpha, member);
    const T beta = scalar_of<T>(call.beta, member);
    const OperandView<T> c = OperandView<T>(call.c, member).from(top, left);
    // OpenBLAS reads small inputs even then.
    if (is_zero(alpha)) {
      for (Index j = 0; j < columns; ++j) {
        for (Index i = 0; i < rows; ++i) update_entry(problem, c, i, j, alpha, alpha, beta);
      }
      continue;
    }
    VendorGemm{.precision = problem.precision,
               .op_a = problem.op,
               .op_b = problem.op_b,
               .m = static_cast<int>(rows),
               .n = static_cast<int>(columns),
               .k = static_cast<int>(problem.k),
               .alpha = widened(alpha),
               .a = &OperandView<T>(call.a, member).stored(top, 0),
               .lda = static_cast<int>(leading_dimension(call.a)),
               .b = &OperandView<T>(call.b, member).stored(0, left),
               .ldb = static_cast<int>(leading_dimension(call.b)),
               .beta = widened(beta),
               .c = c.origin,
               .ldc = static_cast<int>(leading_dimension(call.c))}
        .run();
  }
}

}  // namespace

bool run_vendor_blocks(const BlasCall& call, int block, int threads) {
  const Index largest =
      std::max({leading_dimension(call.a), leading_dimension(call.b), leading_dimension(call.c)});
  if (largest > std::numeric_limits<int>::max()) return false;
  const Problem& problem = call.problem;
  const Index tasks = problem.count * divide_up(problem.m, block) * divide_up(problem.n, block);
  const SerialVendor serial;
  return run_job(with_value(problem.precision, [&]<class T>() { return Job<BlasCall>{run<T>, tasks}; }), call,
                 block, threads);
}

}  // namespace basalt::cpu
