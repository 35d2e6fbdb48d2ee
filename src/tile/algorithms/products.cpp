// gemm and the routines that are made like it.
#include <basalt/tile/algorithms.hpp>
#include <basalt/tile/tasks.hpp>

#include <array>
#include <map>
#include <ranges>

#include "tile/algorithms/blas.hpp"
#include "tile/arguments.hpp"
#include "tile/cuts.hpp"
#include "tile/kernels/inner_tasks.hpp"
#include "tile/runtime/across_ranks.hpp"
#include "tile/runtime/machine.hpp"
#include "tile/tiling.hpp"

namespace basalt::tile {
namespace {

constexpr Index any = Arguments::any;
/// A block on the diagonal is expanded in a worker's scratch, so it is kept small.
constexpr Cuts of_diagonal{2048};

Matrix<> partial_sum_for(const Matrix<>& c) {
  return temporary(c, c.rows(), c.columns()).as(c.structure(), c.uplo());
}

/// Makes `term(k, beta, target, options)` add each of `terms` to C, in as many `runs` as pay. All but the
/// first go to targets of their own.
template <class Term>
void accumulate(const Urgency& urgency, Index runs, std::span<const Range> terms, Number beta,
                const Matrix<>& c, const Term& term) {
  const Index count = std::ssize(terms);
  runs = std::max<Index>(std::min(runs, (count + 1) / 2), 1);
  std::vector<Matrix<>> targets{c};
  for (Index run = 0; run < runs; ++run) {
    if (run > 0) targets.push_back(partial_sum_for(c));
    Number factor = run == 0 ? beta : 0;
    for (Index k = run * count / runs; k < (run + 1) * count / runs; ++k) {
      if (term(terms[k], factor, Target{targets.back(), factor == 0.0}, urgency.of(true))) factor = 1;
    }
    if (factor != 1.0) add_tiles(urgency, 0, c, factor, targets.back());
  }
  for (Index run = 1; run < runs; ++run) add_tiles(urgency, 1, targets[run], 1, c);
}

/// The same, but each rank first sums the terms whose `heavy(k)` it has, so that only sums travel.
template <class Heavy, class Term>
void accumulate_by_ranks(const Urgency& urgency, Index runs, std::span<const Range> terms, Number beta,
                         const Matrix<>& c, const Heavy& heavy, const Term& term) {
  std::map<int, std::vector<Range>> by_rank;
  for (const Range& k : terms) {
    if (const std::optional<Matrix<>> block = heavy(k)) by_rank[rank_of(*block).value_or(0)].push_back(k);
  }
  Urgency placed = urgency;
  placed.rank = rank_of(c).value_or(by_rank.empty() ? 0 : by_rank.begin()->first);
  const auto own = by_rank.extract(*placed.rank);
  accumulate(placed, runs, own ? own.mapped() : std::span<const Range>(), beta, c, term);
  for (const auto& [rank, some] : by_rank) {
    const Matrix<> sum = partial_sum_for(c);
    placed.rank = rank;
    accumulate(placed, runs, some, 0, sum, term);
    add_tiles(urgency, 1, sum, 1, c);
  }
}

/// Whether it is cheaper to send sums than to send a factor.
bool outweighs(const Matrix<>& factor, const Matrix<>& c) {
  return factor.rows() * factor.columns() >= 2 * c.rows() * c.columns();
}

/// C = alpha A B^H + conj(alpha) B A^H + beta C, or without B, alpha A A^H + beta C. A symmetric C takes no
/// conjugates.
void update_triangle(const Urgency& urgency, Number alpha, const Matrix<>& a,
                     const std::optional<Matrix<>>& b, Number beta, const Matrix<>& given) {
  if (alpha == 0.0 || a.empty()) {
    add_tiles(urgency, 0, given, beta, given);
    return;
  }
  const bool is_hermitian = given.structure() == Structure::Hermitian;
  const Op mirror = is_hermitian ? Op::ConjTrans : Op::Trans;
  const Matrix<> c = given.uplo() == Uplo::Lower ? given : given.applying(mirror);
  const Matrix<>& other = b ? *b : a;
  const auto diagonal =
      segments(c.rows(), {rows_of(c), columns_of(c), rows_of(a), rows_of(other), of_diagonal});
  const auto terms = segments(a.columns(), {columns_of(a), columns_of(other)});
  const Machine machine = current_machine();
  const bool sums_travel = machine.ranks > 1 && outweighs(a, c) && diagonal.size() < 4;
  if (machine.ranks > 1 && !sums_travel && terms.size() > 1) {
    // A term at a time, so that a rank has copies of only one column of tiles.
    for (Urgency of_term = urgency; const Range& k : terms) {
      update_triangle(of_term, alpha, a.in_columns(k),
                      b.transform([&](const Matrix<>& all) { return all.in_columns(k); }),
                      std::exchange(beta, 1), given);
      drop_copies(a.in_columns(k));
      drop_copies(other.in_columns(k));
      --of_term.priority;
    }
    return;
  }
  Urgency rest = urgency;
  rest.is_critical = false;
  rest.siblings *= std::ssize(diagonal);
  for (const Range& j : diagonal) {
    const Urgency of_block{urgency.priority, urgency.is_critical && j.first == 0};
    const auto term = [&](Range k, Number factor, const Target& target, const TaskOptions& options) {
      if (b) submit<Her2k>(options, alpha, a.block(j, k), b->block(j, k), factor, target);
      if (!b) submit<Herk>(options, alpha, a.block(j, k), factor, target);
      return true;
    };
    const Index runs = machine.width() / rest.siblings;
    if (sums_travel) {
      accumulate_by_ranks(
          of_block, runs, terms, beta, c.block(j, j), [&](Range k) { return a.block(j, k); }, term);
    } else {
      accumulate(of_block, runs, terms, beta, c.block(j, j), term);
    }
    const Range below = after(j, c.rows());
    multiply_tiles(rest, alpha, a.in_rows(below), other.in_rows(j).applying(mirror), beta, c.block(below, j));
    if (b) {
      multiply_tiles(rest, is_hermitian ? std::conj(alpha) : alpha, b->in_rows(below),
                     a.in_rows(j).applying(mirror), 1, c.block(below, j));
    }
  }
}

void mirrored_product(std::string_view routine, Structure structure, Side side, Number alpha,
                      const Matrix<>& a, const Matrix<>& b, Number beta, const Matrix<>& c) {
  Arguments arguments(routine);
  arguments.side(side);
  arguments.input("a", a).with({structure});
  arguments.input("b", b).general().sized(side == Side::Left ? a.rows() : any,
                                          side == Side::Left ? any : a.rows());
  arguments.output("c", c).general().sized(b.rows(), b.columns());
  arguments.scalars(alpha, beta);
  multiply_tiles({}, alpha, side == Side::Left ? a : b, side == Side::Left ? b : a, beta, c);
}

void rank_update(std::string_view routine, Structure structure, Number alpha, const Matrix<>& a,
                 const std::optional<Matrix<>>& b, Number beta, const Matrix<>& c) {
  Arguments arguments(routine);
  arguments.input("a", a).general();
  if (b) arguments.input("b", *b).general().sized(a.rows(), a.columns());
  arguments.output("c", c).with({structure}).sized(a.rows(), any);
  arguments.scalars(alpha, beta);
  update_triangle({}, alpha, a, b, beta, c);
}

/// The rows and columns of C's blocks, and the terms of each.
std::array<std::vector<Range>, 3> cuts_of_product(const Matrix<>& a, const Matrix<>& b, const Matrix<>& c) {
  // A factor with a structure is cut alike both ways.
  const bool a_is_plain = a.structure() == Structure::General;
  const bool b_is_plain = b.structure() == Structure::General;
  const auto inner = [&](Index size, Cuts of_c) {
    return segments(size, {of_c, rows_of(a_is_plain ? b : a), columns_of(a), rows_of(b),
                           columns_of(a_is_plain ? b : a), of_diagonal});
  };
  const auto all_rows =
      a_is_plain ? segments(c.rows(), {rows_of(a), rows_of(c)}) : inner(c.rows(), rows_of(c));
  const auto all_columns =
      b_is_plain ? segments(c.columns(), {columns_of(b), columns_of(c)}) : inner(c.columns(), columns_of(c));
  const auto terms = a_is_plain && b_is_plain ? segments(a.columns(), {columns_of(a), rows_of(b)})
                     : a_is_plain             ? all_columns
                                              : all_rows;
  return {all_rows, all_columns, terms};
}

auto terms_of_block(Number alpha, const Matrix<>& a, const Matrix<>& b, Range i, Range j) {
  return [=, &a, &b](Range k, Number factor, const Target& target, const TaskOptions& options) {
    const auto left = counted_block(a, i, k);
    const auto right = counted_block(b, k, j);
    if (left && right) submit<Gemm>(options, alpha, *left, *right, factor, target);
    return left && right;
  };
}

}  // namespace

void multiply_tiles(const Urgency& urgency, Number alpha, const Matrix<>& a, const Matrix<>& b, Number beta,
                    const Matrix<>& c) {
  if (c.empty() || alpha == 0.0 || a.empty()) {
    add_tiles(urgency, 0, c, beta, c);
    return;
  }
  const auto [all_rows, all_columns, terms] = cuts_of_product(a, b, c);
  const Machine machine = current_machine();
  const Index runs = machine.width() / (std::ssize(all_rows) * std::ssize(all_columns) * urgency.siblings);
  const bool b_stays = machine.ranks > 1 && outweighs(b, c) && b.columns() >= a.rows() / 2;
  const bool a_stays = machine.ranks > 1 && outweighs(a, c) && !b_stays;
  const auto add_to_block = [&](Range i, Range j, std::span<const Range> some, Index delay) {
    const Urgency of_block{urgency.priority - delay, urgency.is_critical && i.first + j.first == 0};
    const auto term = terms_of_block(alpha, a, b, i, j);
    if (!a_stays && !b_stays) return accumulate(of_block, runs, some, beta, c.block(i, j), term);
    const auto heavy = [&](Range k) { return a_stays ? counted_block(a, i, k) : counted_block(b, k, j); };
    accumulate_by_ranks(of_block, runs, some, beta, c.block(i, j), heavy, term);
  };
  // One rank goes column by column, so that the first results can leave a GPU while the last inputs arrive.
  // Several go term by term, so that they have copies of only one column and one row of tiles.
  const bool goes_by_terms = machine.ranks > 1 && !a_stays && !b_stays && terms.size() > 1;
  const std::vector<Range>& lines = b_stays ? all_rows : all_columns;
  const std::vector<Range>& crossing = b_stays ? all_columns : all_rows;
  for (Index phase = 0; const auto some : terms | std::views::chunk(goes_by_terms ? 1 : std::ssize(terms))) {
    for (Index delay = 0; const Range& line : lines) {
      for (const Range& across : crossing) {
        const auto [i, j] = b_stays ? std::pair(line, across) : std::pair(across, line);
        add_to_block(i, j, some, goes_by_terms ? phase : delay);
      }
      // The factor that travels, unless it is a panel, which later products will want too.
      if ((a_stays || b_stays) && lines.size() > 1) drop_copies(a_stays ? b : a);
      ++delay;
    }
    if (goes_by_terms) {
      drop_copies(a);
      drop_copies(b);
    }
    beta = 1;
    ++phase;
  }
}

void add_gram_tiles(const Urgency& urgency, Number alpha, const Matrix<>& a, Number beta, const Matrix<>& c) {
  update_triangle(urgency, alpha, a, std::nullopt, beta, c);
}

void gemm(Number alpha, const Matrix<>& a, const Matrix<>& b, Number beta, const Matrix<>& c) {
  Arguments arguments("gemm");
  arguments.input("a", a).general();
  arguments.input("b", b).general().sized(a.columns(), any);
  arguments.output("c", c).general().sized(a.rows(), b.columns());
  arguments.scalars(alpha, beta);
  multiply_tiles({}, alpha, a, b, beta, c);
}

void symm(Side side, Number alpha, const Matrix<>& a, const Matrix<>& b, Number beta, const Matrix<>& c) {
  mirrored_product("symm", Structure::Symmetric, side, alpha, a, b, beta, c);
}

void hemm(Side side, Number alpha, const Matrix<>& a, const Matrix<>& b, Number beta, const Matrix<>& c) {
  mirrored_product("hemm", Structure::Hermitian, side, alpha, a, b, beta, c);
}

void syrk(Number alpha, const Matrix<>& a, Number beta, const Matrix<>& c) {
  rank_update("syrk", Structure::Symmetric, alpha, a, std::nullopt, beta, c);
}

void herk(double alpha, const Matrix<>& a, double beta, const Matrix<>& c) {
  rank_update("herk", Structure::Hermitian, alpha, a, std::nullopt, beta, c);
}

void syr2k(Number alpha, const Matrix<>& a, const Matrix<>& b, Number beta, const Matrix<>& c) {
  rank_update("syr2k", Structure::Symmetric, alpha, a, b, beta, c);
}

void her2k(Number alpha, const Matrix<>& a, const Matrix<>& b, double beta, const Matrix<>& c) {
  rank_update("her2k", Structure::Hermitian, alpha, a, b, beta, c);
}

}  // namespace basalt::tile
