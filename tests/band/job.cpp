#include "band/job.hpp"

#include <basalt/band.hpp>

#include <cstring>
#include <utility>

#include "band/oracle.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

Bytes bytes_of(std::span<const std::int32_t> integers) {
  const std::span bytes = std::as_bytes(integers);
  return {bytes.begin(), bytes.end()};
}

Operand band_operand(Precision precision, const BandJob& job) {
  const Shape shape = job.members.front().shape;
  Operand operand{"ab", Arithmetic(precision).element_bytes, band_rows(shape.kl, shape.ku), shape.n, {}, {}};
  for (const BandSystem& member : job.members) operand.members.push_back(member.ab.encode(precision));
  if (job.routine == Routine::Gbtrs) return operand;
  operand.is_output = [shape](Index row, Index j) {
    const Index i = row + j - shape.kl - shape.ku;
    return 0 <= i && i < shape.m;
  };
  return operand;
}

Operand pivot_operand(const BandJob& job) {
  Operand operand{"ipiv", sizeof(Pivot), job.members.front().shape.steps(), 1, {}, {}};
  for (const BandSystem& member : job.members) operand.members.push_back(bytes_of(member.pivots));
  if (job.routine != Routine::Gbtrs) operand.is_output = everywhere;
  return operand;
}

Operand rhs_operand(Precision precision, const BandJob& job) {
  const Matrix& b = job.members.front().b;
  Operand operand{"b", Arithmetic(precision).element_bytes, b.rows(), b.columns(), {}, {}};
  for (const BandSystem& member : job.members) operand.members.push_back(member.b.encode(precision));
  if (job.routine != Routine::Gbtrf) operand.is_output = everywhere;
  return operand;
}

Operand placed(Operand operand, const Placement& placement) {
  if (!placement.has_increments) return operand;
  if (operand.is_output) {
    operand.is_output = [rows = operand.rows, is_output = operand.is_output](Index /*row*/, Index entry) {
      return is_output(entry % rows, entry / rows);
    };
  }
  operand.columns *= std::exchange(operand.rows, 1);
  return operand;
}

Operand info_operand(const BandJob& job) {
  Operand operand{"info", sizeof(Info), 1, 1, {bytes_of({&BandSystem::unset, 1})}, {}};
  if (job.wants_info) operand.is_output = everywhere;
  return operand;
}

bool same_bytes(const Bytes& x, const Bytes& y) {
  return x.empty() || std::memcmp(x.data(), y.data(), x.size()) == 0;
}

}  // namespace

Problem BandJob::problem(Precision precision) const {
  const Shape& shape = members.front().shape;
  const Index nrhs = routine == Routine::Gbtrf ? 0 : members.front().b.columns();
  Problem problem{routine, precision, op, shape.m, shape.n, shape.kl, shape.ku, nrhs, count};
  problem.unit_increments = !placement.has_increments;
  return problem;
}

void BandArguments::call(const Queue& queue) const {
  with_scalar(problem.precision, [&]<class T>() {
    const auto call_with = [&](const BandBatch<T>& a, const VectorBatch<Pivot>& ipiv, const auto& rhs) {
      if (problem.routine == Routine::Gbtrf) gbtrf(queue, a, ipiv, info);
      if (problem.routine == Routine::Gbtrs) gbtrs(queue, problem.op, a, ipiv, rhs, info);
      if (problem.routine == Routine::Gbsv) gbsv(queue, a, ipiv, rhs, info);
    };
    const auto [m, n, kl, ku] = std::array{problem.m, problem.n, problem.kl, problem.ku};
    if (problem.unit_increments) {
      call_with({ab.batch<T>(), m, n, kl, ku, ab.ld}, {pivots.batch<Pivot>(), pivots_size},
                MatrixBatch<T>{b.batch<T>(), b_rows, problem.nrhs, b.ld});
    } else {
      call_with({ab.batch<T>(), m, n, kl, ku, band_rows(kl, ku), ab.ld},
                {pivots.batch<Pivot>(), pivots_size, pivots.ld}, VectorBatch<T>{b.batch<T>(), b_rows, b.ld});
    }
  });
}

DeviceJob::DeviceJob(const Queue& queue, Precision precision, const BandJob& job)
    : job_(job),
      problem_(job.problem(precision)),
      ab_(queue, placed(band_operand(precision, job), job.placement), job.count, job.placement),
      pivots_(queue, placed(pivot_operand(job), job.placement), job.count, job.placement),
      b_(queue, placed(rhs_operand(precision, job), job.placement), job.count, job.placement),
      info_(queue, info_operand(job), job.count, {.guard = job.placement.guard}) {}

void DeviceJob::upload() {
  for (DeviceArrays* arrays : {&ab_, &pivots_, &b_, &info_}) arrays->upload();
}

BandArguments DeviceJob::arguments() {
  const std::span info(info_.argument().batch<Info>().first, problem_.count);
  return {problem_, ab_.argument(), pivots_.argument(), b_.argument(),
          job_.wants_info ? info : std::span<Info>()};
}

std::vector<BandSystem> DeviceJob::download() const {
  const std::array arrays{ab_.download(), pivots_.download(), b_.download(), info_.download()};
  const auto decode = [&](Index member) {
    const auto& [ab, pivots, b, info] = arrays;
    BandSystem system = job_.members[member % job_.members.size()];
    system.ab.decode(problem_.precision, ab[member]);
    system.b.decode(problem_.precision, b[member]);
    std::ranges::copy(pivots[member], std::as_writable_bytes(std::span(system.pivots)).begin());
    std::memcpy(&system.info, info[member].data(), sizeof(Info));
    return system;
  };

  std::vector<BandSystem> results;
  for (Index member = 0; member < job_.count; ++member) {
    const Index original = member % std::ssize(job_.members);
    const auto repeats = [&](const std::vector<Bytes>& array) {
      return same_bytes(array[member], array[original]);
    };
    if (member == original) {
      results.push_back(decode(member));
    } else if (!std::ranges::all_of(arrays, repeats)) {
      require(identical(decode(member), results[original]), "members {} and {} began equal but end different",
              original, member);
    }
  }
  return results;
}

}  // namespace basalt::test
