#include "blas_case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "letters.hpp"

namespace basalt::bench {
namespace {

struct Name {
  std::string_view text;
  Routine routine;
  /// What the letters after an underscore set: o(p), b (op_b), s(ide), u(plo) and d(iag).
  std::string_view letters{};
  Op op = Op::NoTrans;
};

constexpr std::array names{Name{"gemm", Routine::Gemm, "ob"},
                           Name{"gemv", Routine::Gemv, "o"},
                           Name{"ger", Routine::Geru},
                           Name{"gerc", Routine::Gerc},
                           Name{"symm", Routine::Symm, "su"},
                           Name{"hemm", Routine::Hemm, "su"},
                           Name{"syrk", Routine::Syrk, "uo"},
                           Name{"herk", Routine::Herk, "uo"},
                           Name{"trmm", Routine::Trmm, "suod"},
                           Name{"trsm", Routine::Trsm, "suod"},
                           Name{"copy", Routine::Copy},
                           Name{"transpose", Routine::Transpose, "", Op::Trans},
                           Name{"transpose_conj", Routine::Transpose, "", Op::ConjTrans},
                           Name{"transpose_in_place", Routine::TransposeInPlace, "", Op::Trans},
                           Name{"transpose_conj_in_place", Routine::TransposeInPlace, "", Op::ConjTrans}};

void set_letters(BlasCase& blas, std::string_view meanings, std::string_view letters) {
  const std::string_view ops = blas.routine == Routine::Syrk   ? "nt"
                               : blas.routine == Routine::Herk ? "nc"
                                                               : "ntc";
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (meanings[i] == 'o') set_letter(blas.op, letters[i], ops);
    if (meanings[i] == 'b') set_letter(blas.op_b, letters[i], ops);
    if (meanings[i] == 's') set_letter(blas.side, letters[i], "lr");
    if (meanings[i] == 'u') set_letter(blas.uplo, letters[i], "lu");
    if (meanings[i] == 'd') set_letter(blas.diag, letters[i], "nu");
  }
}

Shape applied(Op op, Shape shape) { return op == Op::NoTrans ? shape : Shape{shape.columns, shape.rows}; }

/// A, B and C.
std::array<Shape, 3> shapes(const BlasCase& blas, Index m, Index n, Index k) {
  const Shape matrix{m, n};
  const Shape square = blas.side == Side::Left ? Shape{m, m} : Shape{n, n};
  switch (blas.routine) {
    case Routine::Gemm:
      return {applied(blas.op, {m, k}), applied(blas.op_b, {k, n}), matrix};
    case Routine::Gemv:
      return {matrix, {applied(blas.op, matrix).columns}, {applied(blas.op, matrix).rows}};
    case Routine::Geru:
    case Routine::Gerc:
      return {Shape{m}, {n}, matrix};
    case Routine::Symm:
    case Routine::Hemm:
      return {square, matrix, matrix};
    case Routine::Syrk:
    case Routine::Herk:
      return {applied(blas.op, {n, k}), {}, matrix};
    case Routine::Trmm:
    case Routine::Trsm:
      return {square, {}, matrix};
    case Routine::Copy:
      return {Shape{m * n}, {}, {m * n}};
    default:
      return {matrix, {}, {n, m}};
  }
}

bool is_rank_k(Routine routine) { return routine == Routine::Syrk || routine == Routine::Herk; }
bool is_triangular(Routine routine) { return routine == Routine::Trmm || routine == Routine::Trsm; }

}  // namespace

Index BlasCase::depth() const {
  if (only_moves()) return 0;
  return applied(op, a).columns;
}

bool BlasCase::only_moves() const {
  return routine == Routine::Copy || routine == Routine::Transpose || routine == Routine::TransposeInPlace;
}

Problem BlasCase::problem() const {
  Problem problem{.routine = routine,
                  .precision = precision,
                  .op = op,
                  .m = c.rows,
                  .n = c.columns,
                  .count = count,
                  .k = depth(),
                  .op_b = op_b,
                  .side = side,
                  .uplo = uplo,
                  .diag = diag};
  if (routine == Routine::Geru || (routine == Routine::Syrk && op == Op::NoTrans)) problem.op_b = Op::Trans;
  if (routine == Routine::Gerc || (routine == Routine::Herk && op == Op::NoTrans))
    problem.op_b = Op::ConjTrans;
  if (side == Side::Right) {
    std::swap(problem.m, problem.n);
    problem.op_b = Op::Trans;
    if (is_triangular(routine)) problem.op = op == Op::NoTrans ? Op::Trans : Op::NoTrans;
  }
  if (is_triangular(routine) && problem.op != Op::NoTrans) {
    problem.uplo = uplo == Uplo::Lower ? Uplo::Upper : Uplo::Lower;
  }
  for (Op* letter : {&problem.op, &problem.op_b}) {
    if (*letter == Op::ConjTrans && (precision == Precision::S || precision == Precision::D))
      *letter = Op::Trans;
  }
  return problem;
}

std::optional<BlasCase> to_blas_case(const Case& row) {
  const std::string_view text = row.routine;
  const std::string_view stem = text.substr(0, text.find('_'));
  const auto* const name = std::ranges::find_if(names, [&](const Name& known) {
    return text == known.text || (stem == known.text && !known.letters.empty() &&
                                  text.size() == stem.size() + 1 + known.letters.size());
  });
  if (name == names.end()) return std::nullopt;

  BlasCase blas{.routine = name->routine, .precision = row.precision, .count = row.batch, .op = name->op};
  if (text != name->text) set_letters(blas, name->letters, text.substr(stem.size() + 1));
  if (row.m == 0 || row.n == 0) throw std::invalid_argument("m and n must be at least 1");
  if (row.k == 0 && (blas.routine == Routine::Gemm || is_rank_k(blas.routine))) {
    throw std::invalid_argument("k must be at least 1");
  }
  if (row.m != row.n && (blas.routine == Routine::TransposeInPlace || is_rank_k(blas.routine))) {
    throw std::invalid_argument("m must equal n");
  }
  const auto [a, b, c] = shapes(blas, row.m, row.n, row.k);
  if (c.rows > largest_size) throw std::invalid_argument(fmt::format("m n must be at most {}", largest_size));
  blas.a = a;
  blas.b = b;
  blas.c = c;
  return blas;
}

}  // namespace basalt::bench
