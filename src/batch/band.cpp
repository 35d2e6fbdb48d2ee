#include <basalt/band.hpp>

#include <algorithm>

#include "batch/check.hpp"
#include "batch/instantiate.hpp"
#include "tuning/table.hpp"

namespace basalt {
namespace {

/// Checks in the order of LAPACK's arguments, so that the first bad one is named. gbtrf ignores `b`.
template <class T>
BandCall checked_call(const Queue& queue, Routine routine, Op op, const BandBatch<const T>& a,
                      const VectorBatch<const Pivot>& pivots, const MatrixBatch<T>& b, std::span<Info> info) {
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
  if (solves) check.size("nrhs", b.columns, std::numeric_limits<Index>::max());

  const Index steps = std::min(a.rows, a.columns);
  check.arrays(band_names, {a.members, band_rows(a.kl, a.ku), steps == 0 ? 0 : a.columns, a.ld},
               "2*kl + ku + 1", factor_access);
  check.at_least("pivots.size", pivots.size, steps, "min(m, n)");
  check.equal("pivots.increment", pivots.increment, 1, "that of LAPACK");
  check.arrays(pivot_names, {pivots.members, steps, 1, std::max<Index>(steps, 1)}, {}, factor_access);
  if (solves) check.right_hand_sides(b, a.columns);
  if (routine != Routine::Gbtrs || info.data() != nullptr) check.info(info);
  check.count();

  return {.problem = {routine, precision_of<T>, op, a.rows, a.columns, a.kl, a.ku, b.columns, count},
          .ab = Members(a.members),
          .ldab = a.ld,
          .pivots = Members(pivots.members),
          .b = Members(b.members),
          .ldb = b.ld,
          .info = info.data()};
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
  if (problem.m == 0 || problem.n == 0 || (only_solves_band(problem.routine) && problem.nrhs == 0)) {
    if (call.info != nullptr) {
      backend.set_to_zero(call.info, static_cast<std::size_t>(problem.count) * sizeof(Info));
    }
    return;
  }

  const bool is_lu = !is_band_cholesky(problem.routine);
  const auto run_part = [&](Routine routine, Index nrhs, Info* info) {
    BandCall part = call;
    part.problem.routine = routine;
    part.problem.nrhs = nrhs;
    part.info = info;
    backend.run(part, tuning::look_up(backend, part.problem));
  };
  const bool lacks_b = problem.routine == (is_lu ? Routine::Gbsv : Routine::Pbsv) && problem.nrhs == 0;
  const Variant variant = lacks_b ? tuning::split : chosen_variant(queue, problem);
  if (variant != tuning::split) return backend.run(call, variant);
  run_part(is_lu ? Routine::Gbtrf : Routine::Pbtrf, 0, call.info);
  if (!lacks_b) run_part(is_lu ? Routine::Gbtrs : Routine::Pbtrs, problem.nrhs, nullptr);
}

}  // namespace

template <class T>
void gbtrf(const Queue& queue, const BandBatch<T>& a, const VectorBatch<Pivot>& pivots,
           std::span<Info> info) {
  run(queue, checked_call<T>(queue, Routine::Gbtrf, Op::NoTrans, a, pivots, {}, info));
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

BASALT_INSTANTIATE_ROUTINE(gbtrf)
BASALT_INSTANTIATE_ROUTINE(gbtrs)
BASALT_INSTANTIATE_ROUTINE(gbsv)
BASALT_INSTANTIATE_ROUTINE(pbtrf)
BASALT_INSTANTIATE_ROUTINE(pbtrs)
BASALT_INSTANTIATE_ROUTINE(pbsv)

}  // namespace basalt
