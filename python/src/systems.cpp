// LU and Cholesky, dense and band, and the solves with their factors.
#include <basalt/band.hpp>

#include "functions.hpp"
#include "sharing.hpp"

namespace basalt::python {
namespace {

using Mirror = Structure::Mirror;

/// As one row of each member of a packed operand.
Operand imaginary_diagonal(const Operand& a) {
  Operand parts = a;
  parts.entry = real_part(a.entry);
  parts.data += bytes_of(parts.entry);
  parts.rows = 1;
  parts.column_step = 2 * (a.rows + 1);
  parts.leading.steps[0] *= 2;
  return parts;
}

Failure failure_of(const Method& method) {
  return method.is_cholesky() ? Failure::Indefinite : Failure::Singular;
}

/// A matrix as the caller stores it, and how it is factored.
struct System {
  Array a;
  Method method;
  Structure structure{-1, -1, Mirror::None};

  [[nodiscard]] Index columns() const { return a.matrix.columns; }
  [[nodiscard]] Index factor_rows() const { return a.matrix.rows + method.fill_in(); }
  [[nodiscard]] Index pivots() const {
    if (method.is_cholesky()) return 0;
    return method.is_band() ? columns() : std::min(a.matrix.rows, columns());
  }

  /// Copies a share of the matrix to where it is factored.
  void stage(const Call& call, const Share& share, const Operand& from, const Operand& to) const {
    if (method.is_band()) {
      share.copy(from, to.block(method.fill_in(), from.rows, from.columns), {},
                 call.of_a(Region::stored_band(columns(), method.ku)));
      return;
    }
    const Region region = Region::diagonals(structure.kl, structure.ku);
    const bool conjugates = structure.mirror != Mirror::Symmetric && is_complex(from.entry);
    const bool is_lower = structure.ku == 0;
    if (method.is_cholesky() && !is_lower) {
      share.copy(from.transposed(), to, {.region = Region::lower(), .conjugates = conjugates},
                 call.of_a(Region::lower()));
      return;
    }
    share.copy(from, to, {.region = region}, call.of_a(region));
    if (structure.mirror == Mirror::None || method.is_cholesky()) return;
    const Region other = is_lower ? Region::diagonals(-1, Region::far) : Region::diagonals(Region::far, -1);
    share.copy(from.transposed(), to, {.region = other, .keeps_rest = true, .conjugates = conjugates});
    if (conjugates) share.clear(imaginary_diagonal(to));
  }
};

struct Factored {
  Method method;
  Array a;
  Array pivots;
  /// The number of the first row in `pivots`.
  Pivot base = 1;

  [[nodiscard]] Shape distinct(const Shape& batch) const {
    Shape sizes = a.distinct(batch);
    if (!method.is_cholesky())
      std::ranges::transform(sizes, pivots.distinct(batch), sizes.begin(), std::ranges::max);
    return sizes;
  }
};

System band_system(Call& call, Index kl, Index ku, std::string_view name, nb::handle ab, bool is_factored) {
  constexpr Index most = std::numeric_limits<Pivot>::max();
  if (kl < 0 || ku < 0 || kl > most || ku > most)
    call.refuse("(l, u) = ({}, {}), but each must be from 0 to {}", kl, ku, most);
  System system{call.input(name, ab, Member::Matrix), {Factoring::BandLu, kl, ku}};
  const Index rows = is_factored ? band_rows(kl, ku) : kl + ku + 1;
  if (system.a.matrix.rows != rows) {
    call.refuse("{} has {} rows, but must have {}l + u + 1 = {}", name, system.a.matrix.rows,
                is_factored ? "2" : "", rows);
  }
  return system;
}

Factored factor(Call& call, const System& system, Pivot base = 1) {
  const Shape& batch = system.a.batch;
  Factored factored{
      system.method,
      system.method.is_band()
          ? call.result(batch, system.a.matrix.entry, Member::Matrix, system.factor_rows(), system.columns())
          : call.result_from(system.a, batch),
      system.method.is_cholesky() ? Array(batch, {.entry = Entry::Int32})
                                  : call.result(batch, Entry::Int32, Member::Vector, system.pivots()),
      base};
  factored.a.name = system.a.name;
  const Operand a = system.a.over(batch);
  const Operand factors = factored.a.over(batch);
  const Operand pivots = factored.pivots.over(batch);
  const Operand info = call.info(batch, failure_of(system.method), system.a.name);
  call.run(a.count, a.member_bytes() + factors.member_bytes(), {}, [&](const Share& share) {
    // Nothing else writes the corners of the room for fill-in.
    if (system.method.is_band())
      share.clear(share(factors).block(0, system.method.fill_in(), std::min(a.columns, a.rows)));
    system.stage(call, share, share(a), share(factors));
    call.engine().factor(share.queue, {system.method, share(factors), share(pivots)}, share(info));
    share.copy(share(pivots), share(pivots), {.addend = base - 1});
  });
  return factored;
}

/// A share's factors as Basalt's routines take them.
class StagedFactors {
 public:
  StagedFactors(const Factored& factored, const Shape& batch, Scratch& scratch)
      : method_(factored.method),
        addend_(1 - factored.base),
        a_(factored.a.over(batch)),
        pivots_(factored.pivots.over(batch)),
        a_slot_(scratch.add(a_.entry, a_.rows, a_.is_column_major() ? 0 : a_.columns)),
        pivot_slot_(scratch.add(Entry::Int32, pivots_.rows, copies_pivots() ? 1 : 0)) {}

  [[nodiscard]] Factors of(const Share& share) const {
    const Factors factors{method_, a_.is_column_major() ? share(a_) : share(a_slot_),
                          copies_pivots() ? share(pivot_slot_) : share(pivots_)};
    if (!a_.is_column_major()) share.copy(share(a_), factors.a);
    if (copies_pivots()) share.copy(share(pivots_), factors.pivots, {.addend = addend_});
    return factors;
  }

 private:
  [[nodiscard]] bool copies_pivots() const { return addend_ != 0 || !pivots_.is_column_major(); }

  Method method_;
  Pivot addend_;
  Operand a_;
  Operand pivots_;
  Slot a_slot_;
  Slot pivot_slot_;
};

/// Stages factors once, however many members of b share them.
void substitute_side_by_side(Call& call, const Factored& factored, const Shape& distinct, const Array& b,
                             const Array& solution, Op op) {
  const Sharing sharing(solution.batch, distinct);
  const Index copies = sharing.copies();
  const Operand rhs = sharing.members_of(b);
  const Operand x = sharing.members_of(solution);
  const Operand outcomes = sharing.members_of(call.info_array());
  Scratch scratch;
  const StagedFactors factors(factored, distinct, scratch);
  const Slot work = scratch.add(x.entry, x.rows, x.columns, copies);
  const Slot info = scratch.add(Entry::Int32, 1, 1);
  call.run(product(distinct), 2 * copies * x.member_bytes(), scratch, [&](const Share& share) {
    share.copy(share(rhs, copies), share(work), {}, call.of_b());
    call.engine().substitute(share.queue, op, factors.of(share), sharing.side_by_side(share(work)),
                             share(info));
    share.copy(share(work), share(x, copies));
    sharing.hand_out(share, share(info), outcomes);
  });
}

nb::object substitute(Call& call, const Factored& factored, const Array& b, const Shape& batch, Op op) {
  const Array solution = call.result_from(b, batch);
  const Operand info = call.info(batch, failure_of(factored.method), factored.a.name);
  const Shape distinct = factored.a.over(batch).is_column_major() ? batch : factored.distinct(batch);
  if (distinct != batch) {
    substitute_side_by_side(call, factored, distinct, b, solution, op);
  } else {
    const Operand rhs = b.over(batch);
    const Operand x = solution.over(batch);
    Scratch scratch;
    const StagedFactors factors(factored, batch, scratch);
    call.run(x.count, 2 * x.member_bytes(), scratch, [&](const Share& share) {
      share.copy(share(rhs), share(x), {}, call.of_b());
      call.engine().substitute(share.queue, op, factors.of(share), share(x), share(info));
    });
  }
  call.finish();
  return call.answer(call.deliver(solution));
}

/// gtsv reads the diagonals where they are, but eliminates again for each column of b.
bool suits_gtsv(const Method& method, const Operand& a, const Operand& x) {
  return method.factoring == Factoring::BandLu && method.kl == 1 && method.ku == 1 && x.columns == 1 &&
         a.columns > 1 && a.transposed().is_column_major();
}

void solve_tridiagonal(const Queue& queue, const Operand& ab, const Operand& x, const Operand& info) {
  with_scalar_of(x, [&]<class T> {
    const auto diagonal = [&](Index row, Index first, Index size) {
      return ab.block(row, 1, ab.columns).transposed().block(first, size, 1).vectors<const T>();
    };
    const Index n = ab.columns;
    gtsv<T>(queue, {diagonal(2, 0, n - 1), diagonal(1, 0, n), diagonal(0, 1, n - 1)}, x.matrices<T>(),
            infos(info));
  });
}

nb::object solve_system(Call& call, System system, nb::handle b_object, Op op, bool overwrite_b) {
  const Array b = call.right_hand_sides(b_object, system.a, system.columns(), overwrite_b);
  const Shape batch = call.broadcast(system.a, b);
  const Shape distinct = system.a.distinct(batch);
  if (distinct != batch || op != Op::NoTrans) {
    system.a = system.a.reduced(distinct);
    // `substitute` reports a failure again.
    return substitute(call, factor(call, system), b, batch, op);
  }

  const Array solution = call.result_from(b, batch);
  const Operand a = system.a.over(batch);
  const Operand rhs = b.over(batch);
  const Operand x = solution.over(batch);
  const Operand info = call.info(batch, failure_of(system.method), system.a.name);
  const Index member_bytes = a.member_bytes() + 2 * x.member_bytes();
  if (suits_gtsv(system.method, a, x)) {
    call.run(x.count, member_bytes, {}, [&](const Share& share) {
      share.inspect(share(a), call.of_a(Region::stored_band(a.columns, 1)));
      share.copy(share(rhs), share(x), {}, call.of_b());
      solve_tridiagonal(share.queue, share(a), share(x), share(info));
    });
  } else {
    const bool in_place = system.a.is_expendable && a.is_packed();
    Scratch scratch;
    const Slot factors = scratch.add(a.entry, system.factor_rows(), in_place ? 0 : a.columns);
    const Slot pivots = scratch.add(Entry::Int32, system.pivots(), 1);
    call.run(x.count, member_bytes, scratch, [&](const Share& share) {
      const Factors work{system.method, in_place ? share(a) : share(factors), share(pivots)};
      system.stage(call, share, share(a), work.a);
      share.copy(share(rhs), share(x), {}, call.of_b());
      call.engine().solve(share.queue, work, share(x), share(info));
    });
  }
  call.finish();
  return call.answer(call.deliver(solution));
}

nb::object deliver(Call& call, const Factored& factored) {
  call.finish();
  return call.answer(nb::make_tuple(call.deliver(factored.a), call.deliver(factored.pivots)));
}

nb::object solve_factored(Call& call, const Method& method, Array lu, nb::handle piv, Pivot base,
                          nb::handle b_object, Op op, bool overwrite_b) {
  const Index n = lu.matrix.columns;
  const Array pivots = call.input("piv", piv, Member::Vector);
  if (pivots.matrix.rows != n || pivots.batch != lu.batch)
    call.refuse("piv must have the batch shape of lu, and {} entries a member", n);
  const Array b = call.right_hand_sides(b_object, lu, n, overwrite_b);
  return substitute(call, {method, lu, pivots, base}, b, call.broadcast(lu, b), op);
}

}  // namespace

nb::object solve(Call& call, nb::handle a, nb::handle b, const Structure& structure, bool overwrite_a,
                 bool overwrite_b) {
  // The mirror image of a triangle is not copied in place.
  const bool is_plain = structure.mirror == Mirror::None;
  System system{call.square_input("a", a, overwrite_a && is_plain),
                {structure.mirror == Mirror::Definite ? Factoring::Cholesky : Factoring::Lu},
                structure};
  if (!is_plain || structure.ku != 0 || structure.kl == 0)
    return solve_system(call, std::move(system), b, Op::NoTrans, overwrite_b);
  // LU leaves an upper triangle as it is, so that a zero on its diagonal is always found.
  system.a = system.a.transposed();
  std::swap(system.structure.kl, system.structure.ku);
  return solve_system(call, std::move(system), b, Op::Trans, overwrite_b);
}

nb::object lu_factor(Call& call, nb::handle a, bool overwrite_a) {
  return deliver(call, factor(call, {call.input("a", a, Member::Matrix, overwrite_a), {}}, 0));
}

nb::object lu_solve(Call& call, nb::handle lu, nb::handle piv, nb::handle b, Op op, bool overwrite_b) {
  return solve_factored(call, {}, call.square_input("lu", lu), piv, 0, b, op, overwrite_b);
}

nb::object cholesky(Call& call, nb::handle a, bool lower, bool overwrite_a) {
  // The U of a matrix is the transposed L of its transpose.
  const Array given = call.square_input("a", a, overwrite_a);
  const System system{lower ? given : given.transposed(), {Factoring::Cholesky}, {-1, 0, Mirror::Definite}};
  const Array l = factor(call, system).a;
  call.finish();
  return call.answer(call.deliver(lower || l.matrix.rows <= 1 ? l : l.transposed()));
}

nb::object solve_banded(Call& call, Index kl, Index ku, nb::handle ab, nb::handle b, Op op,
                        bool overwrite_b) {
  return solve_system(call, band_system(call, kl, ku, "ab", ab, false), b, op, overwrite_b);
}

nb::object solveh_banded(Call& call, nb::handle ab, nb::handle b, bool lower, bool overwrite_b) {
  const Array a = call.input("ab", ab, Member::Matrix);
  const Index kd = a.matrix.rows - 1;
  if (kd < 0) call.refuse("ab has no rows, but must have one for the diagonal");
  return solve_system(call, {a, {Factoring::BandCholesky, lower ? kd : 0, lower ? 0 : kd}}, b, Op::NoTrans,
                      overwrite_b);
}

nb::object lu_factor_banded(Call& call, Index kl, Index ku, nb::handle ab) {
  return deliver(call, factor(call, band_system(call, kl, ku, "ab", ab, false)));
}

nb::object lu_solve_banded(Call& call, Index kl, Index ku, nb::handle lu, nb::handle piv, nb::handle b, Op op,
                           bool overwrite_b) {
  const System system = band_system(call, kl, ku, "lu", lu, true);
  return solve_factored(call, system.method, system.a, piv, 1, b, op, overwrite_b);
}

}  // namespace basalt::python
