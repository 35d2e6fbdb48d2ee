#include "dense/job.hpp"

#include <basalt/dense.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

#include "support/mismatch.hpp"

namespace basalt::test::dense {
namespace {

using Outputs = std::function<bool(Index, Index)>;

Outputs everywhere_if(bool is_output) {
  return is_output ? Outputs([](Index /*row*/, Index /*column*/) { return true; }) : Outputs();
}

Outputs outputs_of_a(const Form& form) {
  if (form.is(Routine::Potrf, Routine::Posv)) return [form](Index i, Index j) { return form.holds(i, j); };
  if (form.is(Routine::Inverse)) return everywhere_if(form.is_in_place);
  return everywhere_if(!form.is(Routine::Getrs, Routine::Potrs) && !form.applies_q());
}

Bytes bytes_of(std::span<const std::int32_t> integers) {
  const std::span bytes = std::as_bytes(integers);
  return {bytes.begin(), bytes.end()};
}

template <class T>
MatrixBatch<T> matrices(const SizedArgument& argument) {
  return {argument.batch<T>(), argument.rows, argument.columns, argument.ld};
}

template <class T>
std::span<T> values(const SizedArgument& argument) {
  return {argument.batch<T>().first, static_cast<std::size_t>(argument.count)};
}

template <class T>
void call_in(const Queue& queue, const Arguments& x) {
  const Form& form = x.form;
  const MatrixBatch<T> a = matrices<T>(x.a);
  const MatrixBatch<T> b = matrices<T>(x.b);
  const VectorBatch<Pivot> pivots{x.pivots.batch<Pivot>(), x.pivots.rows};
  const VectorBatch<T> tau{x.tau.batch<T>(), x.tau.rows};
  const std::span<Info> info = values<Info>(x.info);
  if (form.is(Routine::Getrf)) getrf(queue, a, pivots, info);
  if (form.is(Routine::Getrs)) getrs(queue, form.op, a, pivots, b, info);
  if (form.is(Routine::Gesv)) gesv(queue, a, pivots, b, info);
  if (form.is(Routine::Getri)) getri(queue, a, pivots, info);
  if (form.is(Routine::Inverse))
    inverse(queue, a, form.is_in_place ? a : b, info, {values<RealPart<T>>(x.log_abs), values<T>(x.sign)});
  if (form.is(Routine::Potrf)) potrf(queue, form.uplo, a, info);
  if (form.is(Routine::Potrs)) potrs(queue, form.uplo, a, b, info);
  if (form.is(Routine::Posv)) posv(queue, form.uplo, a, b, info);
  if (form.is(Routine::Geqrf)) geqrf(queue, a, tau);
  if (form.is(Routine::Gelqf)) gelqf(queue, a, tau);
  if (form.is(Routine::Unmqr)) unmqr(queue, form.side, form.op, a, tau, b);
  if (form.is(Routine::Unmlq)) unmlq(queue, form.side, form.op, a, tau, b);
  if (form.is(Routine::Ungqr)) ungqr(queue, a, tau);
  if (form.is(Routine::Unglq)) unglq(queue, a, tau);
  if (form.is(Routine::Gels)) gels(queue, form.op, a, b, info);
}

}  // namespace

void Arguments::call(const Queue& queue) const {
  with_scalar(precision, [&]<class T>() { call_in<T>(queue, *this); });
}

Problem Arguments::problem() const {
  return problem_of(form, precision, a.rows, a.columns, tau.rows,
                    form.side == Side::Right ? b.rows : b.columns, a.count);
}

Problem problem_of(const Form& form, Precision precision, Index rows, Index columns, Index reflectors,
                   Index nrhs, Index count) {
  const bool is_lq = form.is(Routine::Gels) ? rows < columns : form.is_lq();
  Problem problem{.routine = form.routine,
                  .precision = precision,
                  .op = form.op,
                  .m = rows,
                  .n = columns,
                  .count = count,
                  .side = form.side,
                  .uplo = is_lq ? Uplo::Upper : form.uplo};
  if (is_lq) std::swap(problem.m, problem.n);
  if (form.solves() || form.applies_q()) problem.nrhs = nrhs;
  if (form.is(Routine::Inverse)) problem.nrhs = rows;
  if (form.factors_qr()) problem.routine = Routine::Geqrf;
  if (form.forms_q()) {
    problem.routine = Routine::Ungqr;
    problem.k = reflectors;
  }
  if (form.applies_q()) {
    problem.routine = Routine::Unmqr;
    problem.k = problem.n = reflectors;
  }
  if (form.applies_q() || form.is(Routine::Gels))
    problem.op =
        ((form.op != Op::NoTrans) != is_lq) != (form.side == Side::Right) ? Op::ConjTrans : Op::NoTrans;
  return problem;
}

DeviceJob::DeviceJob(const Queue& queue, Precision precision, const Job& job)
    : queue_(queue), job_(job), arguments_{.form = job.form, .precision = precision} {
  const Form& form = job.form;
  const System& first = job.members.front();
  const Placement back_to_back{.guard = job.placement.guard};
  const auto add = [&](Operand operand, const Placement& placement, const auto& encode, const auto& decode) {
    for (const System& member : job.members) operand.members.push_back(encode(member));
    DeviceArrays arrays(queue, operand, job.count, placement);
    const ArrayArgument argument = arrays.argument();
    parts_.push_back(
        {std::move(arrays), argument, decode, bool(operand.is_output), std::ssize(operand.members.front())});
    return SizedArgument{argument, operand.rows, operand.columns};
  };
  const auto add_matrix = [&](std::string_view name, Matrix System::* field, Precision type,
                              const Outputs& outputs, const Placement& placement) {
    return add(
        {name, Arithmetic(type).element_bytes, (first.*field).rows(), (first.*field).columns(), {}, outputs},
        placement, [&](const System& member) { return (member.*field).encode(type); },
        [=](System& member, const Bytes& bytes) { (member.*field).decode(type, bytes); });
  };
  const auto add_integers = [&](std::string_view name, const auto& field, bool is_output,
                                const Placement& placement) {
    return add(
        {name, sizeof(Pivot), std::ssize(field(first)), 1, {}, everywhere_if(is_output)}, placement,
        [&](const System& member) { return bytes_of(field(member)); },
        [=](System& member, const Bytes& bytes) {
          std::ranges::copy(bytes, std::as_writable_bytes(field(member)).begin());
        });
  };

  const Outputs all = everywhere_if(true);
  arguments_.a = add_matrix("a", &System::a, precision, outputs_of_a(form), job.placement);
  if (form.solves() || form.applies_q() || (form.is(Routine::Inverse) && !form.is_in_place))
    arguments_.b = add_matrix("b", &System::b, precision, all, job.placement);
  if (form.is_lu() && !form.is(Routine::Inverse)) {
    arguments_.pivots = add_integers(
        "ipiv", [](auto& member) { return std::span(member.pivots); }, !form.takes_factors(), job.placement);
  }
  if (!form.has_info())
    arguments_.tau =
        add_matrix("tau", &System::tau, precision, everywhere_if(form.factors_qr()), job.placement);
  if (first.log_abs.rows() > 0) {
    const Precision real =
        precision == Precision::S || precision == Precision::C ? Precision::S : Precision::D;
    arguments_.log_abs = add_matrix("log_abs", &System::log_abs, real, all, back_to_back);
  }
  if (first.sign.rows() > 0)
    arguments_.sign = add_matrix("sign", &System::sign, precision, all, back_to_back);
  if (form.has_info() && job.wants_info)
    arguments_.info =
        add_integers("info", [](auto& member) { return std::span(&member.info, 1); }, true, back_to_back);
}

void DeviceJob::upload() {
  for (Part& part : parts_) part.arrays.upload();
}

std::vector<Bytes> DeviceJob::members_of(const Part& part) const {
  constexpr Index long_batch = 10'000;
  const Index distinct = std::ssize(job_.members);
  const Index size = part.member_bytes;
  if (job_.count < long_batch || job_.placement.name != Placement().name) return part.arrays.download();
  Bytes all(job_.count * size);
  copy(queue_, part.argument.base, all.data(), std::ssize(all));
  queue_.sync();
  if (std::memcmp(all.data(), all.data() + distinct * size, (job_.count - distinct) * size) != 0)
    return part.arrays.download();
  std::vector<Bytes> members;
  members.reserve(distinct);
  for (Index member = 0; member < distinct; ++member)
    members.emplace_back(all.begin() + member * size, all.begin() + (member + 1) * size);
  return members;
}

std::vector<System> DeviceJob::download() const {
  std::vector<System> results = job_.members;
  results.resize(std::min(std::ssize(results), job_.count));
  for (const Part& part : parts_) {
    if (!part.is_output) {
      part.arrays.require_unchanged();
      continue;
    }
    const std::vector<Bytes> found = members_of(part);
    for (Index member = 0; member < std::ssize(found); ++member) {
      const Index original = member % std::ssize(results);
      if (member == original) {
        part.decode(results[member], found[member]);
      } else if (found[member] != found[original]) {
        System repeat = results[original];
        part.decode(repeat, found[member]);
        require(identical(repeat, results[original]), "members {} and {} began equal but end different",
                original, member);
      }
    }
  }
  if (!job_.wants_info) {
    for (System& result : results) result.info = result.expected_info;
  }
  return results;
}

}  // namespace basalt::test::dense
