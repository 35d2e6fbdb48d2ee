#include "blas/job.hpp"

#include <basalt/blas.hpp>

#include <algorithm>
#include <memory>

#include "core/backend.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

/// Runs nothing, and notes what it was asked.
class Recorder final : public Backend {
 public:
  Problem problem;

  [[nodiscard]] Device device() const override { return {}; }
  [[nodiscard]] DeviceFamily family() const override { return DeviceFamily::Gpu; }
  void* allocate(std::size_t /*bytes*/) override { return nullptr; }
  void release(void* /*memory*/) noexcept override {}
  void copy(const void* /*from*/, void* /*to*/, std::size_t /*bytes*/) override {}
  void set_to_zero(void* /*memory*/, std::size_t /*bytes*/) override {}
  void sync() override {}
  [[nodiscard]] bool reaches(const void* /*address*/) const override { return true; }
  [[nodiscard]] std::span<const Variant> variants() const override { return {}; }
  [[nodiscard]] bool supports(const Problem& /*problem*/, const Variant& /*variant*/) const override {
    return true;
  }
  void run(const TridiagonalCall& call, const Variant& /*variant*/) override { problem = call.problem; }
  void run(const BandCall& call, const Variant& /*variant*/) override { problem = call.problem; }
  void run(const BlasCall& call, const Variant& /*variant*/) override { problem = call.problem; }
  void run(const DenseCall& call, const Variant& /*variant*/) override { problem = call.problem; }
  void run(Step /*step*/, const DenseCall& /*call*/) override {}
  void share_out(const Demand& /*demand*/, const ShareWork& /*work*/) override {}
};

template <class T>
Coefficient<T> coefficient(const ScalarArgument& scalar) {
  if (scalar.is_per_member) return per_member(reinterpret_cast<const T*>(scalar.members));
  if constexpr (std::floating_point<T>) {
    return scalar.value.real();
  } else {
    return T(scalar.value);
  }
}

template <class T>
MatrixBatch<T> matrices(const OperandArgument& operand) {
  return {operand.array.batch<T>(), operand.rows, operand.columns, operand.array.ld};
}

template <class T>
VectorBatch<T> vectors(const OperandArgument& operand) {
  return {operand.array.batch<T>(), operand.columns, operand.array.ld};
}

template <class T>
void call_as(const Queue& queue, const BlasArguments& x) {
  const auto [routine, op, op_b, side, uplo, diag] = x.options;
  const Coefficient<T> alpha = coefficient<T>(x.alpha);
  const Coefficient<T> beta = coefficient<T>(x.beta);
  const MatrixBatch<T> a = matrices<T>(x.a);
  const MatrixBatch<T> b = matrices<T>(x.b);
  const MatrixBatch<T> c = matrices<T>(x.c);
  if (routine == Routine::Gemm) gemm(queue, op, op_b, alpha, a, b, beta, c);
  if (routine == Routine::Gemv) gemv(queue, op, alpha, a, vectors<T>(x.b), beta, vectors<T>(x.c));
  if (routine == Routine::Geru) geru(queue, alpha, vectors<T>(x.a), vectors<T>(x.b), c);
  if (routine == Routine::Gerc) gerc(queue, alpha, vectors<T>(x.a), vectors<T>(x.b), c);
  if (routine == Routine::Symm) symm(queue, side, uplo, alpha, a, b, beta, c);
  if (routine == Routine::Hemm) hemm(queue, side, uplo, alpha, a, b, beta, c);
  if (routine == Routine::Syrk) syrk(queue, uplo, op, alpha, a, beta, c);
  if (routine == Routine::Herk)
    herk(queue, uplo, op, coefficient<RealPart<T>>(x.alpha), a, coefficient<RealPart<T>>(x.beta), c);
  if (routine == Routine::Trmm) trmm(queue, side, uplo, op, diag, alpha, a, c);
  if (routine == Routine::Trsm) trsm(queue, side, uplo, op, diag, alpha, a, c);
  if (routine == Routine::Copy) copy(queue, vectors<T>(x.a), vectors<T>(x.c));
  if (routine == Routine::Transpose) transpose(queue, op, a, c);
  if (routine == Routine::TransposeInPlace) transpose(queue, op, c);
}

/// A value for each member, in the type of the routine's scalars.
Bytes scalar_array(Precision precision, const BlasJob& job, Number BlasMember::* scalar) {
  Matrix values(job.count, 1);
  for (Index i = 0; i < job.count; ++i) values(i, 0) = job.members[i % std::ssize(job.members)].*scalar;
  if (job.options.routine != Routine::Herk) return values.encode(precision);
  return values.encode(precision == Precision::S || precision == Precision::C ? Precision::S : Precision::D);
}

}  // namespace

std::string BlasJob::describe() const {
  std::string text = test::describe(options, sizes);
  for (int operand = 0; operand < 3; ++operand) {
    text += fmt::format(", {} {}{}", "abc"[operand], placements.at(operand).name,
                        options.is_vector(operand) && backwards.at(operand) ? " backwards" : "");
  }
  const auto scalar = [](bool is_per_member, Number value) {
    return is_per_member ? "per member" : fmt::format("{:.3}{:+.3}i", value.real(), value.imag());
  };
  return fmt::format("{}, alpha {}, beta {}", text, scalar(alpha_per_member, members.front().alpha),
                     scalar(beta_per_member, members.front().beta));
}

void BlasArguments::call(const Queue& queue) const {
  with_scalar(precision, [&]<class T>() { call_as<T>(queue, *this); });
}

Problem BlasArguments::problem() const {
  const auto recorder = std::make_shared<Recorder>();
  recorder->problem = {.routine = options.routine, .precision = precision};
  call(Queue(recorder));
  return recorder->problem;
}

DeviceBlasJob::DeviceBlasJob(const Queue& queue, Precision precision, const BlasJob& job)
    : distinct_members_(std::ssize(job.members)) {
  arguments_.precision = precision;
  arguments_.options = job.options;
  std::vector<BlasMember> members = job.members;
  for (BlasMember& member : members) member = poisoned(job.options, std::move(member));

  const auto place = [&](int index, std::string_view name, Matrix BlasMember::* matrix) {
    const bool is_backwards = job.options.is_vector(index) && job.backwards.at(index);
    const Matrix& first = members.front().*matrix;
    Operand operand{name, Arithmetic(precision).element_bytes, first.rows(), first.columns(), {}, {}};
    for (BlasMember& member : members) {
      if (is_backwards) std::ranges::reverse((member.*matrix).entries());
      operand.members.push_back((member.*matrix).encode(precision));
    }
    if (index == 2)
      operand.is_output = [options = job.options](Index i, Index j) { return options.writes(i, j); };
    DeviceArrays& arrays =
        operands_.emplace_back(queue, std::move(operand), job.count, job.placements.at(index));
    arrays.upload();
    OperandArgument argument{arrays.argument(), first.rows(), first.columns()};
    if (is_backwards) argument.array.ld = -argument.array.ld;
    return argument;
  };
  operands_.reserve(3);
  arguments_.a = place(0, "a", &BlasMember::a);
  arguments_.b = place(1, "b", &BlasMember::b);
  arguments_.c = place(2, "c", &BlasMember::c);

  const auto place_scalar = [&](bool is_per_member, Number BlasMember::* scalar) {
    if (!is_per_member) return ScalarArgument{job.members.front().*scalar};
    return ScalarArgument{0, true, scalars_.emplace_back(queue, scalar_array(precision, job, scalar)).data()};
  };
  arguments_.alpha = place_scalar(job.alpha_per_member, &BlasMember::alpha);
  arguments_.beta = place_scalar(job.beta_per_member, &BlasMember::beta);
}

std::vector<Matrix> DeviceBlasJob::download() const {
  operands_[0].require_unchanged();
  operands_[1].require_unchanged();
  const std::vector<Bytes> all = operands_[2].download();
  std::vector<Matrix> outputs;
  for (Index member = 0; member < std::ssize(all); ++member) {
    if (member >= distinct_members_ && all[member] == all[member % distinct_members_]) continue;
    Matrix output(arguments_.c.rows, arguments_.c.columns);
    output.decode(arguments_.precision, all[member]);
    if (arguments_.c.array.ld < 0) std::ranges::reverse(output.entries());
    if (member < distinct_members_) {
      outputs.push_back(std::move(output));
    } else {
      require(identical(output, outputs[member % distinct_members_]),
              "member {} differs from its twin, member {}", member, member % distinct_members_);
    }
  }
  return outputs;
}

}  // namespace basalt::test
