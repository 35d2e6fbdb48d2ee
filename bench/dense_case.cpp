#include "dense_case.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "letters.hpp"

namespace basalt::bench {
namespace {

std::optional<Routine> dense_routine(std::string_view name) {
  for (auto number = static_cast<int>(Routine::Getrf); number <= static_cast<int>(Routine::Gels); ++number) {
    if (to_string(static_cast<Routine>(number)) == name) return static_cast<Routine>(number);
  }
  return std::nullopt;
}

/// Returns whether the routine takes so many.
bool set_letters(DenseCase& dense, std::string_view letters) {
  if (dense.applies_q() && letters.size() == 2) {
    set_letter(dense.side, letters[0], "lr");
    set_letter(dense.op, letters[1], "nc");
    return true;
  }
  if (letters.size() != 1) return false;
  if (dense.is_cholesky()) set_letter(dense.uplo, letters[0], "lu");
  if (dense.is(Routine::Getrs)) set_letter(dense.op, letters[0], "ntc");
  if (dense.is(Routine::Gels)) set_letter(dense.op, letters[0], "nc");
  return dense.is_cholesky() || dense.is(Routine::Getrs, Routine::Gels);
}

void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

void set_sizes(DenseCase& dense, const Case& row) {
  require(row.m > 0 && row.n > 0, "m and n must be at least 1");
  require(row.m == row.n || dense.is(Routine::Getrf) || dense.has_reflectors(), "m must equal n");
  require(row.nrhs > 0 || !dense.solves(), "nrhs must be at least 1");
  require(row.m >= row.n || !dense.is(Routine::Ungqr), "m must be at least n");
  require(row.n >= row.m || !dense.is(Routine::Unglq), "n must be at least m");
  dense.a = {row.m, row.n};
  dense.steps = std::min(row.m, row.n);
  if (dense.solves()) dense.b = {std::max(row.m, row.n), row.nrhs};
  if (dense.is(Routine::Inverse)) dense.b = dense.a;
  if (!dense.applies_q() && !dense.forms_q()) return;
  const Index order = dense.side == Side::Left ? row.m : row.n;
  require(row.k > 0 && row.k <= (dense.forms_q() ? dense.steps : order),
          "k must be from 1 to the number of Q's columns");
  dense.steps = row.k;
  if (dense.forms_q()) return;
  dense.b = dense.a;
  dense.a = dense.is_lq() ? Shape{row.k, order} : Shape{order, row.k};
}

}  // namespace

std::optional<DenseCase> DenseCase::factorisation() const {
  DenseCase earlier = *this;
  if (is(Routine::Getrs, Routine::Getri)) earlier.routine = Routine::Getrf;
  if (is(Routine::Potrs)) earlier.routine = Routine::Potrf;
  if (applies_q() || forms_q()) {
    earlier.routine = is_lq() ? Routine::Gelqf : Routine::Geqrf;
    earlier.steps = std::min(a.rows, a.columns);
  }
  return earlier.routine == routine ? std::nullopt : std::optional(earlier);
}

Problem DenseCase::problem() const {
  Problem problem{.routine = routine,
                  .precision = precision,
                  .op = op,
                  .m = a.rows,
                  .n = a.columns,
                  .count = count,
                  .side = side,
                  .uplo = is_lq() ? Uplo::Upper : uplo};
  if (is_lq()) std::swap(problem.m, problem.n);
  if (solves() || applies_q() || is(Routine::Inverse)) problem.nrhs = side == Side::Left ? b.columns : b.rows;
  if (is(Routine::Gelqf)) problem.routine = Routine::Geqrf;
  if (applies_q() || forms_q()) {
    problem.routine = forms_q() ? Routine::Ungqr : Routine::Unmqr;
    problem.k = steps;
  }
  if (applies_q() || is(Routine::Gels))
    problem.op = ((op != Op::NoTrans) != is_lq()) != (side == Side::Right) ? Op::ConjTrans : Op::NoTrans;
  return problem;
}

std::optional<DenseCase> to_dense_case(const Case& row) {
  const std::string_view name = row.routine;
  const std::size_t underscore = name.find('_');
  const std::optional<Routine> routine = dense_routine(name.substr(0, underscore));
  if (!routine) return std::nullopt;
  DenseCase dense{.routine = *routine, .precision = row.precision, .count = row.batch};
  if (underscore != std::string_view::npos && !set_letters(dense, name.substr(underscore + 1)))
    return std::nullopt;
  set_sizes(dense, row);
  return dense;
}

}  // namespace basalt::bench
