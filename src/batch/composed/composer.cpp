#include "batch/composed/composer.hpp"

#include <algorithm>

#include "tuning/table.hpp"

namespace basalt {
namespace {

template <class T>
T* advanced(T* array, Index members, std::size_t bytes) {
  if (array == nullptr) return nullptr;
  return reinterpret_cast<T*>(reinterpret_cast<std::byte*>(array) +
                              static_cast<std::size_t>(members) * bytes);
}

DenseCall part_for(const Share& share, DenseCall call) {
  const Precision precision = call.problem.precision;
  const std::size_t bytes = bytes_of(precision);
  call.problem.count = share.count;
  call.a.members = call.a.members.from_member(share.first, bytes);
  call.b.members = call.b.members.from_member(share.first, bytes);
  call.tau = call.tau.from_member(share.first, bytes);
  call.pivots = call.pivots.from_member(share.first, sizeof(Pivot));
  call.info = advanced(call.info, share.first, sizeof(Info));
  call.log_abs = advanced(call.log_abs, share.first, has_imaginary_parts(precision) ? bytes / 2 : bytes);
  call.sign = advanced(call.sign, share.first, bytes);
  return call;
}

bool is_plainly_strided(const Matrices& matrices) {
  return matrices.operand.members.layout() == Layout::Strided && matrices.operand.members.stride() >= 0;
}

Scalars scalar(double value) { return Scalars(Coefficient<double>(value)); }

}  // namespace

void run_dense(Backend& backend, const DenseCall& call, const Variant& variant) {
  if (!tuning::is_composed(variant)) {
    backend.run(call, variant);
    return;
  }
  const Problem& problem = call.problem;
  Demand demand{problem.count, static_cast<std::size_t>(problem.m * (problem.n + problem.nrhs)) *
                                   bytes_of(problem.precision)};
  Composer(backend, problem, demand.workspace_bytes).run(call, variant);
  backend.share_out(
      demand, [&](const Share& share) { Composer(share, problem).run(part_for(share, call), variant); });
}

void Composer::run(DenseCall call) const {
  if (is_empty(call.problem) || (has_b(call.problem.routine) && call.problem.nrhs == 0)) return;
  Problem whole = call.problem;
  whole.count = whole_.count;
  run(call, tuning::look_up(*share_.backend, whole));
}

void Composer::run(const DenseCall& call, const Variant& variant) const {
  const Routine routine = call.problem.routine;
  if (!tuning::is_composed(variant)) {
    if (peak_bytes_ == nullptr) share_.backend->run(call, variant);
  } else if (is_dense_lu(routine)) {
    compose_lu(*this, call, variant);
  } else if (is_dense_cholesky(routine)) {
    compose_cholesky(*this, call, variant);
  } else {
    compose_qr(*this, call, variant);
  }
}

void Composer::run(Step step, const DenseCall& call) const {
  if (peak_bytes_ == nullptr) share_.backend->run(step, call);
}

void Composer::set(Step step, const Matrices& b, const Matrices& a) const {
  if (b.rows == 0 || b.columns == 0) return;
  run(step, {.problem = {.precision = whole_.precision,
                         .m = b.rows,
                         .n = b.columns,
                         .nrhs = b.columns,
                         .count = share_.count},
             .a = a.operand,
             .b = b.operand});
}

void Composer::gemm(double alpha, const Matrices& a, const Matrices& b, double beta,
                    const Matrices& c) const {
  const BlasCall call{.alpha = scalar(alpha), .beta = scalar(beta)};
  if (c.is_transposed) {
    run(Routine::Gemm, call, b.transposed(), a.transposed(), c.transposed());
  } else {
    run(Routine::Gemm, call, a, b, c);
  }
}

bool Composer::outgrows_cache(const Matrices& triangle) const {
  constexpr Index most_rows = 192;
  return is_on_host() && triangle.rows > most_rows;
}

void Composer::trsm(Uplo uplo, Diag diag, const Matrices& a, const Matrices& b) const {
  // Threads can share these products by rows. Within one trsm, they have only the columns to share.
  if (outgrows_cache(a) && b.columns >= 16) {
    const Index half = first_half(a.rows, 32);
    const Matrices top = b.first(half, b.columns);
    const Matrices bottom = b.from(half, 0);
    if (uplo == Uplo::Lower) {
      trsm(uplo, diag, a.first(half, half), top);
      gemm(-1, a.first(a.rows, half).from(half, 0), top, 1, bottom);
      trsm(uplo, diag, a.from(half, half), bottom);
    } else {
      trsm(uplo, diag, a.from(half, half), bottom);
      gemm(-1, a.first(half, a.columns).from(0, half), bottom, 1, top);
      trsm(uplo, diag, a.first(half, half), top);
    }
    return;
  }
  const Problem problem{.side = b.is_transposed ? Side::Right : Side::Left, .uplo = uplo, .diag = diag};
  run(Routine::Trsm, {.problem = problem, .alpha = scalar(1)}, a, b, b);
}

void Composer::subtract_gram(const Matrices& a, const Matrices& c) const {
  const BlasCall call{.problem = {.uplo = c.is_transposed ? Uplo::Upper : Uplo::Lower},
                      .alpha = scalar(-1),
                      .beta = scalar(1)};
  const Matrices factor = a.conjugated(c.is_transposed);
  run(Routine::Herk, call, factor, factor.adjoint(), c.is_transposed ? c.transposed() : c);
}

void Composer::run(Routine routine, BlasCall call, const Matrices& a, const Matrices& b,
                   const Matrices& c) const {
  if (peak_bytes_ != nullptr || c.rows == 0 || c.columns == 0) return;
  call.a = a.operand;
  call.b = b.operand;
  call.c = c.operand;
  Problem& problem = call.problem;
  problem.routine = routine;
  problem.precision = whole_.precision;
  problem.op = a.op();
  problem.op_b = b.op();
  problem.m = c.rows;
  problem.n = c.columns;
  problem.k = a.columns;
  // A vendor's BLAS, which needs strides, would choose its kernel by each share's own count.
  const bool is_strided =
      share_.count == whole_.count && is_plainly_strided(a) && is_plainly_strided(b) && is_plainly_strided(c);
  problem.addressing = is_strided ? Addressing::Strided : Addressing::Mixed;
  problem.count = whole_.count;
  const Variant& variant = tuning::look_up(*share_.backend, problem);
  problem.count = share_.count;
  share_.backend->run(call, variant);
}

template <class T>
Members Composer::take_array(Index elements) {
  constexpr std::size_t alignment = 16;
  const std::size_t bytes =
      (static_cast<std::size_t>(elements) * sizeof(T) + alignment - 1) / alignment * alignment;
  void* first = nullptr;
  if (peak_bytes_ == nullptr) {
    first = share_.workspace + taken_bytes_ * static_cast<std::size_t>(share_.count);
  } else {
    *peak_bytes_ = std::max(*peak_bytes_, taken_bytes_ + bytes);
  }
  taken_bytes_ += bytes;
  return Members(strided(static_cast<T*>(first), static_cast<Index>(bytes / sizeof(T)), share_.count));
}

template Members Composer::take_array<Pivot>(Index elements);

Matrices Composer::take(Index rows, Index columns) {
  const Members members =
      with_scalar(whole_.precision, [&]<class T>() { return take_array<T>(rows * columns); });
  return {{members, 1, std::max<Index>(rows, 1)}, whole_.precision, rows, columns};
}

Matrices Composer::take_like(const Matrices& model) {
  return model.is_transposed ? take(model.columns, model.rows).transposed() : take(model.rows, model.columns);
}

}  // namespace basalt
