#include <algorithm>
#include <vector>

#include "blocks.hpp"

namespace basalt::sundials {
namespace {

struct Solver {
  Shape shape;
  OnDevice<Pivot> pivots;
  OnDevice<Info> info;
  std::vector<Info> host_info;
  /// As in SUNDIALS's own solvers: the first column with a zero pivot, from 1, or what the latest call
  /// returned.
  sunindextype last_flag = 0;
  bool has_factors = false;
};

Solver& content(SUNLinearSolver solver) { return *static_cast<Solver*>(solver->content); }

int set_up(SUNLinearSolver handle, SUNMatrix matrix) {
  Solver& solver = content(handle);
  const Shape& shape = solver.shape;
  const Index n = shape.n;
  const int result = shape.complete([&] {
    double* const a = entries_of(matrix, shape);
    check(shape.is_band
              ? basalt_dgbtrf_strided(shape.queue, n, n, shape.kl, shape.ku, a, shape.ld(), shape.stride(),
                                      solver.pivots.get(), n, solver.info.get(), shape.count)
              : basalt_dgetrf_strided(shape.queue, n, n, a, n, shape.stride(), solver.pivots.get(), n,
                                      solver.info.get(), shape.count));
    check(basalt_copy(shape.queue, solver.info.get(), solver.host_info.data(),
                      shape.count * Index{sizeof(Info)}));
  });
  const auto singular = std::ranges::find_if(solver.host_info, [](Info info) { return info != 0; });
  solver.last_flag = result;
  solver.has_factors = result == 0 && singular == solver.host_info.end();
  if (result != 0 || solver.has_factors) return result;
  solver.last_flag = static_cast<sunindextype>((singular - solver.host_info.begin()) * n + *singular);
  return SUNLS_LUFACT_FAIL;
}

int solve(SUNLinearSolver handle, SUNMatrix matrix, N_Vector solution, N_Vector rhs, double /*tolerance*/) {
  Solver& solver = content(handle);
  const Shape& shape = solver.shape;
  const Index n = shape.n;
  const int result = shape.complete([&] {
    if (!solver.has_factors) refuse("SUNLinSolSolve", "solver", "without factors", "have been set up");
    const double* const a = entries_of(matrix, shape);
    const double* const b = shape.entries(rhs);
    double* const x = shape.entries(solution);
    if (x != b) check(basalt_copy(shape.queue, b, x, n * shape.count * Index{sizeof(double)}));
    check(shape.is_band
              ? basalt_dgbtrs_strided(shape.queue, 'N', n, shape.kl, shape.ku, 1, a, shape.ld(),
                                      shape.stride(), solver.pivots.get(), n, x, n, n, nullptr, shape.count)
              : basalt_dgetrs_strided(shape.queue, 'N', n, 1, a, n, shape.stride(), solver.pivots.get(), n, x,
                                      n, n, nullptr, shape.count));
  });
  solver.last_flag = result;
  return result;
}

int destroy(SUNLinearSolver solver) {
  delete &content(solver);
  SUNLinSolFreeEmpty(solver);
  return 0;
}

SUNLinearSolver create(const Shape& shape, SUNContext context) {
  auto state =
      std::make_unique<Solver>(shape, allocate<Pivot>(shape.queue, shape.n * shape.count),
                               allocate<Info>(shape.queue, shape.count), std::vector<Info>(shape.count));
  SUNLinearSolver solver = SUNLinSolNewEmpty(context);
  if (solver == nullptr) throw std::bad_alloc();
  solver->content = state.release();
  solver->ops->gettype = [](SUNLinearSolver) { return SUNLINEARSOLVER_DIRECT; };
  solver->ops->getid = [](SUNLinearSolver) { return SUNLINEARSOLVER_CUSTOM; };
  solver->ops->lastflag = [](SUNLinearSolver handle) { return content(handle).last_flag; };
  solver->ops->setup = set_up;
  solver->ops->solve = solve;
  solver->ops->free = destroy;
  return solver;
}

}  // namespace
}  // namespace basalt::sundials

int basalt_sunlinsol_create(SUNMatrix matrix, SUNLinearSolver* solver) {
  namespace sundials = basalt::sundials;
  if (solver != nullptr) *solver = nullptr;
  return sundials::result_of({"matrix", "solver"}, [&] {
    constexpr std::string_view function = "basalt_sunlinsol_create";
    const sundials::Blocks* const blocks = sundials::blocks_of(matrix);
    if (blocks == nullptr)
      basalt::refuse(function, "matrix", static_cast<void*>(matrix), "be one of Basalt's");
    if (solver == nullptr) basalt::refuse(function, "solver", "null", "point to a variable for the result");
    *solver = sundials::create(blocks->shape, matrix->sunctx);
  });
}
