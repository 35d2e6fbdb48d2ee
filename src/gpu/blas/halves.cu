#include <basalt/views.hpp>

#include "gpu/blas/plans.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

constexpr Variant leaf{.kernel = "tile", .block = 16, .rows = 16};
constexpr Variant small_product{.kernel = "staged", .block = 32, .rows = 32};
constexpr Variant large_product{.kernel = "staged", .block = 32, .rows = 64};

struct Rows {
  Index first;
  Index count;
};

class Halves {
 public:
  Halves(const Stream& stream, const BlasCall& call, Index leaf_rows)
      : stream_(stream),
        call_(call),
        leaf_rows_(leaf_rows),
        element_bytes_(bytes_of(call.problem.precision)) {}

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the order
  void run(Rows rows, const Scalars& alpha) const {
    if (rows.count <= leaf_rows_) {
      const Operand c = from(call_.c, rows.first, 0);
      BlasCall part{call_.problem, from(call_.a, rows.first, rows.first), c, c, alpha, {}};
      part.problem.m = part.problem.k = rows.count;
      start(part, leaf);
      return;
    }
    const Rows top{rows.first, ceil_div(rows.count, 2 * leaf_rows_) * leaf_rows_};
    const Rows bottom{top.first + top.count, rows.count - top.count};
    const bool is_lower = call_.problem.uplo == Uplo::Lower;
    const Rows free = is_lower ? top : bottom;
    const Rows dependent = is_lower ? bottom : top;
    const Scalars one(Coefficient<double>(1));
    if (call_.problem.routine == Routine::Trsm) {
      run(free, alpha);
      update(dependent, free, Scalars(Coefficient<double>(-1)), alpha);
      run(dependent, one);
    } else {
      run(dependent, alpha);
      update(dependent, free, alpha, one);
      run(free, alpha);
    }
  }

 private:
  [[nodiscard]] Operand from(Operand operand, Index i, Index j) const {
    operand.members = operand.members.shifted(i * operand.row_step + j * operand.column_step, element_bytes_);
    return operand;
  }

  /// C(target) = alpha A(target, source) C(source) + beta C(target).
  void update(Rows target, Rows source, const Scalars& alpha, const Scalars& beta) const {
    BlasCall product{call_.problem,
                     from(call_.a, target.first, source.first),
                     from(call_.c, source.first, 0),
                     from(call_.c, target.first, 0),
                     alpha,
                     beta};
    Problem& problem = product.problem;
    problem.routine = Routine::Gemm;
    problem.m = target.count;
    problem.k = source.count;
    // gemm's C is stored by columns.
    if (problem.side == Side::Right) {
      product = {problem, product.b.transposed(), product.a.transposed(), product.c.transposed(), alpha,
                 beta};
      std::swap(problem.m, problem.n);
    }
    const bool fills_large_tiles =
        std::min(problem.m, problem.n) >= 64 && (problem.m / 64) * (problem.n / 32) * problem.count >= 512;
    start(product, fills_large_tiles ? large_product : small_product);
  }

  void start(const BlasCall& call, const Variant& variant) const {
    if (const std::optional<BlasPlan> plan = plan_blas(call.problem, variant))
      plan->start(stream_, plan->grid, call, variant);
  }

  Stream stream_;
  BlasCall call_;
  Index leaf_rows_;
  std::size_t element_bytes_;
};

void start_halves(const Stream& stream, const Grid& /*grid*/, const BlasCall& call, const Variant& variant) {
  Halves(stream, call, variant.block).run({0, call.problem.m}, call.alpha);
}

}  // namespace

std::optional<BlasPlan> plan_halves(const Problem& problem, const Variant& variant) {
  // A member with an alpha of 0 would still read A in the updates of a solve.
  if (problem.m <= variant.block || (problem.routine == Routine::Trsm && problem.per_member_scalars))
    return std::nullopt;
  // No part has more jobs than the whole in the smallest tiles, nor needs more scratch than a large product.
  if (!plan_warp_product(problem, leaf)) return std::nullopt;
  std::optional<BlasPlan> plan = plan_block_product(problem, large_product);
  if (plan) plan->start = start_halves;
  return plan;
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
