#include "blas/operation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <string_view>

#include "core/routines.hpp"

namespace basalt::test {
namespace {

std::string_view ops_of(Routine routine, bool is_complex) {
  if (routine == Routine::Gemm || routine == Routine::Gemv || is_triangular(routine)) return "NTC";
  if (is_rank_k(routine) && !is_complex) return "NTC";
  if (is_rank_k(routine)) return routine == Routine::Syrk ? "NT" : "NC";
  return is_copy(routine) && routine != Routine::Copy ? "TC" : "N";
}

template <class Option>
void vary(std::vector<Options>& all, Option Options::* option, std::string_view letters) {
  std::vector<Options> varied;
  for (Options options : all) {
    for (const char letter : letters) {
      options.*option = static_cast<Option>(letter);
      varied.push_back(options);
    }
  }
  all = std::move(varied);
}

Matrix random_triangular(Random& random, Index order) {
  Matrix a = random.matrix(order, order);
  a.scale(-std::bit_width(static_cast<std::uint64_t>(order / 4)));
  for (Index i = 0; i < order; ++i)
    a(i, i) = rounded(random.precision(), 2.0 * random.unit() + random.number());
  return a;
}

void poison(Matrix& matrix) { std::ranges::fill(matrix.entries(), not_a_number); }

void poison_other_triangle(const Options& options, Matrix& matrix) {
  for (Index j = 0; j < matrix.columns(); ++j) {
    for (Index i = 0; i < matrix.rows(); ++i) {
      if (!options.in_triangle(i, j) || (i == j && options.diag == Diag::Unit)) matrix(i, j) = not_a_number;
    }
  }
}

void set_imaginary_diagonal(Matrix& matrix, double value) {
  for (Index i = 0; i < matrix.rows(); ++i) matrix(i, i).imag(value);
}

}  // namespace

bool Options::has_alpha() const { return !is_copy(routine); }

bool Options::has_beta() const { return has_alpha() && !is_rank_one(routine) && !is_triangular(routine); }

bool Options::is_vector(int operand) const {
  return routine == Routine::Copy || (routine == Routine::Gemv && operand > 0) ||
         (is_rank_one(routine) && operand < 2);
}

bool Options::writes(Index i, Index j) const { return !is_rank_k(routine) || in_triangle(i, j); }

std::vector<Options> all_options(Routine routine, Precision precision) {
  std::vector<Options> all{{routine}};
  const bool has_side = is_mirrored(routine) || is_triangular(routine);
  vary(all, &Options::op, ops_of(routine, Arithmetic(precision).is_complex));
  if (routine == Routine::Gemm) vary(all, &Options::op_b, "NTC");
  if (has_side) vary(all, &Options::side, "LR");
  if (has_side || is_rank_k(routine)) vary(all, &Options::uplo, "LU");
  if (is_triangular(routine)) vary(all, &Options::diag, "NU");
  return all;
}

std::string describe(const Options& options, const Sizes& sizes) {
  return fmt::format("called with trans={}{} side={} uplo={} diag={} m={} n={} k={}",
                     static_cast<char>(options.op), static_cast<char>(options.op_b),
                     static_cast<char>(options.side), static_cast<char>(options.uplo),
                     static_cast<char>(options.diag), sizes.m, sizes.n, sizes.k);
}

BlasMember random_member(Random& random, const Options& options, const Sizes& sizes) {
  const auto [m, n, k] = sizes;
  const auto stored = [&random](Op op, Index rows, Index columns) {
    return op == Op::NoTrans ? random.matrix(rows, columns) : random.matrix(columns, rows);
  };
  const Routine routine = options.routine;
  const Index order = options.side == Side::Left ? m : n;
  const bool plain = options.op == Op::NoTrans;
  BlasMember member;
  if (routine == Routine::Gemm) {
    member = {stored(options.op, m, k), stored(options.op_b, k, n), random.matrix(m, n)};
  } else if (routine == Routine::Gemv) {
    member = {random.matrix(m, n), random.matrix(1, plain ? n : m), random.matrix(1, plain ? m : n)};
  } else if (is_rank_one(routine)) {
    member = {random.matrix(1, m), random.matrix(1, n), random.matrix(m, n)};
  } else if (is_mirrored(routine)) {
    member = {random.matrix(order, order), random.matrix(m, n), random.matrix(m, n)};
  } else if (is_rank_k(routine)) {
    member = {stored(options.op, n, k), {}, random.matrix(n, n)};
  } else if (is_triangular(routine)) {
    member = {random_triangular(random, order), {}, random.matrix(m, n)};
  } else if (routine == Routine::Copy) {
    member = {random.matrix(1, n), {}, Matrix(1, n)};
  } else if (routine == Routine::Transpose) {
    member = {random.matrix(m, n), {}, Matrix(n, m)};
  } else {
    member.c = random.matrix(n, n);
  }
  if (routine == Routine::Hemm) set_imaginary_diagonal(member.a, 0);
  if (routine == Routine::Herk) set_imaginary_diagonal(member.c, 0);
  return member;
}

BlasMember poisoned(const Options& options, BlasMember member) {
  const Routine routine = options.routine;
  const bool has_sums = member.alpha != 0.0 && !member.a.entries().empty();
  if (is_mirrored(routine) || is_triangular(routine)) poison_other_triangle(options, member.a);
  if (is_rank_k(routine)) poison_other_triangle(options, member.c);
  if (routine == Routine::Hemm) set_imaginary_diagonal(member.a, not_a_number.imag());
  // With nothing to add and beta = 1, herk may leave C as it is.
  if (routine == Routine::Herk && (has_sums || member.beta != 1.0))
    set_imaginary_diagonal(member.c, not_a_number.imag());
  if (options.has_alpha() && member.alpha == 0.0) {
    poison(member.a);
    poison(member.b);
    if (is_triangular(routine)) poison(member.c);
  }
  const bool is_idle_gemv = routine == Routine::Gemv && member.a.entries().empty();
  if (options.has_beta() && member.beta == 0.0 && !is_idle_gemv) poison(member.c);
  return member;
}

}  // namespace basalt::test
