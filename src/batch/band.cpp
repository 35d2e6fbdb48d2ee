#include <basalt/band.hpp>

#include <algorithm>

#include "batch/check.hpp"
#include "tuning/table.hpp"

namespace basalt {
namespace {

constexpr ArrayNames band_names{.array = "ab", .ld = "ldab", .stride = "stride_ab", .count = "a.count"};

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
  if (solves) {
    check.equal("b.rows", b.rows, a.columns, "n");
    check.arrays(b_names, {b.members, b.rows, b.columns, b.ld}, "max(1, n)", Access::Write);
  }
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

BandCall part_of_gbsv(BandCall call, Routine part) {
  call.problem.routine = part;
  if (part == Routine::Gbtrf) call.problem.nrhs = 0;
  if (part == Routine::Gbtrs) call.info = nullptr;
  return call;
}

void run(const Queue& queue, const BandCall& call) {
  const Problem& problem = call.problem;
  Backend& backend = queue.backend();
  if (problem.count == 0) return;
  if (problem.m == 0 || problem.n == 0 || (problem.routine == Routine::Gbtrs && problem.nrhs == 0)) {
    if (call.info != nullptr) {
      backend.set_to_zero(call.info, static_cast<std::size_t>(problem.count) * sizeof(Info));
    }
    return;
  }

  const auto run_part = [&](Routine routine) {
    const BandCall part = part_of_gbsv(call, routine);
    backend.run(part, tuning::look_up(backend, part.problem));
  };
  if (problem.routine == Routine::Gbsv && problem.nrhs == 0) {
    run_part(Routine::Gbtrf);
  } else if (const Variant variant = chosen_variant(queue, problem); variant == tuning::split) {
    run_part(Routine::Gbtrf);
    run_part(Routine::Gbtrs);
  } else {
    backend.run(call, variant);
  }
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

#define BASALT_INSTANTIATE(T)                                                                             \
  template void gbtrf(const Queue&, const BandBatch<T>&, const VectorBatch<Pivot>&, std::span<Info>);     \
  template void gbtrs(const Queue&, Op, const Input<BandBatch, T>&, const VectorBatch<const Pivot>&,      \
                      const MatrixBatch<T>&, std::span<Info>);                                            \
  template void gbsv(const Queue&, const BandBatch<T>&, const VectorBatch<Pivot>&, const MatrixBatch<T>&, \
                     std::span<Info>);
BASALT_INSTANTIATE(float)
BASALT_INSTANTIATE(double)
BASALT_INSTANTIATE(std::complex<float>)
BASALT_INSTANTIATE(std::complex<double>)

}  // namespace basalt
