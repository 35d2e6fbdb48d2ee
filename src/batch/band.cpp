#include <basalt/band.hpp>

#include <algorithm>

#include "batch/check.hpp"
#include "batch/composed/band.hpp"
#include "batch/instantiate.hpp"
#include "tuning/table.hpp"

namespace basalt {
namespace {

/// With an increment, a member's array is one vector, which may be copied as a whole.
template <class T>
void check_band(const Check& check, const BandBatch<const T>& a, Index columns, Access access) {
  const Index rows = band_rows(a.kl, a.ku);
  if (a.increment == 1)
    return check.arrays(band_names, {a.members, rows, columns, a.ld}, "2*kl + ku + 1", access);
  check.size("n", columns, Check::largest_order / rows);
  check.equal("a.ld", a.ld, rows, "2*kl + ku + 1");
  check.vector({"ab", "inc_ab", "stride_ab", "a.count"},
               VectorBatch<const T>{a.members, rows * columns, a.increment}, access);
}

/// Checks in the order of LAPACK's arguments, so that the first bad one is named. gbtrf ignores `b`.
template <class T, template <class> class View>
BandCall checked_call(const Queue& queue, Routine routine, Op op, const BandBatch<const T>& a,
                      const VectorBatch<const Pivot>& pivots, const View<T>& b, std::span<Info> info) {
  const Index count = a.members.count;
  const bool solves = routine != Routine::Gbtrf;
  const Access factor_access = routine == Routine::Gbtrs ? Access::Read : Access::Write;
  const Check check(queue, routine, count);
  check.op("trans", op);
  if (!solves) check.size("m", a.rows);
  check.size("n", a.columns);
  if (solves) check.equal("a.rows", a.rows, a.columns, "a.columns");
  check.size("kl", a.kl);
  check.size("ku", a.ku);
  if (solves) check.size("nrhs", columns_of(b), std::numeric_limits<Index>::max());

  const Index steps = std::min(a.rows, a.columns);
  check_band(check, a, steps == 0 ? 0 : a.columns, factor_access);
  check.at_least("pivots.size", pivots.size, steps, "min(m, n)");
  check.vector(pivot_names, VectorBatch<const Pivot>{pivots.members, steps, pivots.increment}, factor_access);
  if (solves) check.right_hand_sides(b, a.columns);
  if (steps > 0 && columns_of(b) > 0) check.differs("b", Members(b.members), "ab", Members(a.members));
  if (routine != Routine::Gbtrs || info.data() != nullptr) check.info(info);
  check.count();

  const Operand rhs = operand_of(b);
  Problem problem{routine, precision_of<T>, op, a.rows, a.columns, a.kl, a.ku, columns_of(b), count};
  problem.unit_increments = a.increment == 1 && pivots.increment == 1 && rhs.row_step == 1;
  return {.problem = problem,
          .ab = Members(a.members),
          .ldab = a.ld,
          .pivots = Members(pivots.members),
          .b = rhs.members,
          .ldb = rhs.column_step,
          .info = info.data(),
          .increments = {a.increment, pivots.increment, rhs.row_step}};
}

/// pbtrf ignores `b`.
template <class T>
BandCall checked_call(const Queue& queue, Routine routine, Uplo uplo, const HermitianBandBatch<const T>& a,
                      const MatrixBatch<T>& b, std::span<Info> info) {
  const Index count = a.members.count;
  const Check check(queue, routine, count);
  check.letter("uplo", uplo, "LU");
  check.size("n", a.order);
  check.size("kd", a.kd);
  check.size("nrhs", b.columns, std::numeric_limits<Index>::max());
  check.arrays(band_names, {a.members, a.kd + 1, a.order, a.ld}, "kd + 1",
               routine == Routine::Pbtrs ? Access::Read : Access::Write);
  if (routine != Routine::Pbtrf) check.right_hand_sides(b, a.order);
  if (a.order > 0 && b.columns > 0) check.differs("b", Members(b.members), "ab", Members(a.members));
  if (routine != Routine::Pbtrs || info.data() != nullptr) check.info(info);
  check.count();

  Problem problem{routine, precision_of<T>, Op::NoTrans, a.order, a.order, a.kd, a.kd, b.columns, count};
  problem.uplo = uplo;
  return {problem, Members(a.members), a.ld, {}, Members(b.members), b.ld, info.data()};
}

void run(const Queue& queue, const BandCall& call) {
  const Problem& problem = call.problem;
  Backend& backend = queue.backend();
  if (problem.count == 0) return;
  if (problem.m == 0 || problem.n == 0 || (only_solves(problem.routine) && problem.nrhs == 0))
    return backend.report_success(call.info, problem.count);

  const bool lacks_b =
      (problem.routine == Routine::Gbsv || problem.routine == Routine::Pbsv) && problem.nrhs == 0;
  run_band(backend, call, lacks_b ? tuning::split : chosen_variant(queue, problem));
}

}  // namespace

template <class T>
void gbtrf(const Queue& queue, const BandBatch<T>& a, const VectorBatch<Pivot>& pivots,
           std::span<Info> info) {
  run(queue, checked_call<T>(queue, Routine::Gbtrf, Op::NoTrans, a, pivots, MatrixBatch<T>{}, info));
}

template <class T>
void gbtrs(const Queue& queue, Op op, const Input<BandBatch, T>& factors,
           const VectorBatch<const Pivot>& pivots, const MatrixBatch<T>& b, std::span<Info> info) {
  run(queue, checked_call<T>(queue, Routine::Gbtrs, op, factors, pivots, b, info));
}

template <class T>
void gbsv(const Queue& queue, const BandBatch<T>& a, const VectorBatch<Pivot>& pivots,
          const MatrixBatch<T>& b, std::span<Info> info) {
  run(queue, checked_call<T>(queue, Routine::Gbsv, Op::NoTrans, a, pivots, b, info));
}

template <class T>
void gbtrs(const Queue& queue, Op op, const Input<BandBatch, T>& factors,
           const VectorBatch<const Pivot>& pivots, const VectorBatch<T>& b, std::span<Info> info) {
  run(queue, checked_call<T>(queue, Routine::Gbtrs, op, factors, pivots, b, info));
}

template <class T>
void gbsv(const Queue& queue, const BandBatch<T>& a, const VectorBatch<Pivot>& pivots,
          const VectorBatch<T>& b, std::span<Info> info) {
  run(queue, checked_call<T>(queue, Routine::Gbsv, Op::NoTrans, a, pivots, b, info));
}

template <class T>
void pbtrf(const Queue& queue, Uplo uplo, const HermitianBandBatch<T>& a, std::span<Info> info) {
  run(queue, checked_call<T>(queue, Routine::Pbtrf, uplo, a, {}, info));
}

template <class T>
void pbtrs(const Queue& queue, Uplo uplo, const Input<HermitianBandBatch, T>& factor, const MatrixBatch<T>& b,
           std::span<Info> info) {
  run(queue, checked_call<T>(queue, Routine::Pbtrs, uplo, factor, b, info));
}

template <class T>
void pbsv(const Queue& queue, Uplo uplo, const HermitianBandBatch<T>& a, const MatrixBatch<T>& b,
          std::span<Info> info) {
  run(queue, checked_call<T>(queue, Routine::Pbsv, uplo, a, b, info));
}

#define BASALT_INSTANTIATE_FOR(T, B)                                                                 \
  template void gbtrs(const Queue&, Op, const Input<BandBatch, T>&, const VectorBatch<const Pivot>&, \
                      const B&, std::span<Info>);                                                    \
  template void gbsv(const Queue&, const BandBatch<T>&, const VectorBatch<Pivot>&, const B&, std::span<Info>);
#define BASALT_INSTANTIATE(T) \
  BASALT_INSTANTIATE_FOR(T, MatrixBatch<T>) BASALT_INSTANTIATE_FOR(T, VectorBatch<T>)
BASALT_FOR_EACH_SCALAR(BASALT_INSTANTIATE)
BASALT_INSTANTIATE_ROUTINE(gbtrf)
BASALT_INSTANTIATE_ROUTINE(pbtrf)
BASALT_INSTANTIATE_ROUTINE(pbtrs)
BASALT_INSTANTIATE_ROUTINE(pbsv)

}  // namespace basalt
