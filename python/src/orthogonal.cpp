// QR and least squares.
#include <basalt/blas.hpp>

#include "functions.hpp"
#include "sharing.hpp"

namespace basalt::python {
namespace {

/// Writes the squared norm of each column's part from row `top` on. `squares` is room for them as scalars.
void sum_squares(const Share& share, const Operand& b, Index top, const Operand& squares,
                 const Operand& sums) {
  const Index count = b.count * b.columns;
  const Operand tails = Operand::packed(b.data, b.entry, b.rows, 1, count).block(top, b.rows - top, 1);
  with_scalar_of(b, [&]<class T> {
    gemm(share.queue, Op::ConjTrans, Op::NoTrans, 1, tails.matrices<T>(), tails.matrices<T>(), 0,
         MatrixBatch<T>::packed(squares.member<T>(0), 1, 1, count));
  });
  const Index parts = is_complex(b.entry) ? 2 : 1;
  Operand real_parts = Operand::packed(squares.data, sums.entry, parts * b.columns, 1, b.count);
  real_parts.rows = b.columns;
  real_parts.row_step = parts;
  share.copy(real_parts, sums);
}

}  // namespace

nb::object qr(Call& call, nb::handle a_object, QrMode mode, bool overwrite_a) {
  const Array given = call.input("a", a_object, Member::Matrix, overwrite_a);
  const Shape& batch = given.batch;
  const Operand a = given.over(batch);
  const Index m = a.rows;
  const Index n = a.columns;
  const Index k = std::min(m, n);
  const bool forms_q = mode == QrMode::Full || mode == QrMode::Economic;
  const Index inner = mode == QrMode::Full || mode == QrMode::R ? m : k;
  const auto matrices = [&](Index rows, Index columns) {
    return rows == m && columns == n ? call.result_from(given, batch)
                                     : call.result(batch, a.entry, Member::Matrix, rows, columns);
  };

  // A is factored in the first result that has room: the reflectors of raw mode, Q, or R.
  const Array first = matrices(m, forms_q ? inner : n);
  const bool factors_in_first = first.matrix.columns >= n;
  std::optional<Array> second;
  if (mode != QrMode::R)
    second = factors_in_first ? call.result(batch, a.entry, Member::Matrix, inner, n) : matrices(inner, n);
  std::optional<Array> scalars;
  if (mode == QrMode::Raw) scalars = call.result(batch, a.entry, Member::Vector, k);

  const Operand q = first.over(batch);
  const Operand r = second ? second->over(batch) : q;
  const Operand work = (factors_in_first ? q : r).block(0, m, n);
  const Operand kept_tau = scalars ? scalars->over(batch) : Operand();
  Scratch scratch;
  const Slot tau_slot = scratch.add(a.entry, k, 1);
  call.run(a.count, a.member_bytes() + q.member_bytes() + r.member_bytes(), scratch, [&](const Share& share) {
    const Operand tau = scalars ? share(kept_tau) : share(tau_slot);
    share.copy(share(a), share(work), {}, call.of_a());
    call.engine().reflect(share.queue, share(work), tau);
    if (!factors_in_first) share.copy(share(work).block(0, m, k), share(q));
    share.copy(share(work).block(0, inner, n), share(r), {.region = Region::upper()});
    if (forms_q) call.engine().form_q(share.queue, share(q), tau);
  });
  call.finish();
  if (!second) return nb::make_tuple(call.deliver(first));
  if (!scalars) return nb::make_tuple(call.deliver(first), call.deliver(*second));
  return nb::make_tuple(nb::make_tuple(call.deliver(first), call.deliver(*scalars)), call.deliver(*second));
}

nb::object lstsq(Call& call, nb::handle a_object, nb::handle b_object) {
  Array given = call.input("a", a_object, Member::Matrix);
  const Index m = given.matrix.rows;
  const Index n = given.matrix.columns;
  const Entry entry = given.matrix.entry;
  const Array b = call.right_hand_sides(b_object, given, m, false);
  const Index columns = b.matrix.columns;
  const Shape batch = call.broadcast(given, b);
  const Array solution = call.result(batch, entry, b.member, n, columns);
  const bool has_residues = m > n;
  const Array residues =
      has_residues && b.member == Member::Vector
          ? call.result(batch, real_part(entry), Member::Scalar)
          : call.result(batch, real_part(entry), Member::Vector, has_residues ? columns : 0);
  call.info(batch, Failure::RankDeficient, "a");

  // gels cannot reuse factors.
  const Shape distinct = given.distinct(batch);
  const Sharing sharing(batch, distinct);
  const Index copies = sharing.copies();
  const Operand a = given.over(distinct);
  const Operand rhs = sharing.members_of(b);
  const Operand x = sharing.members_of(solution);
  const Operand sums = sharing.members_of(residues);
  const Operand outcomes = sharing.members_of(call.info_array());

  Scratch scratch;
  const Slot factors = scratch.add(entry, m, n);
  const Slot work_slot = scratch.add(entry, std::max(m, n), columns, copies);
  const Slot squares = scratch.add(entry, columns, 1, copies);
  const Slot info_slot = scratch.add(Entry::Int32, 1, 1);
  call.run(a.count, a.member_bytes() + 2 * copies * rhs.member_bytes(), scratch, [&](const Share& share) {
    const Operand work = share(work_slot);
    share.copy(share(a), share(factors), {}, call.of_a());
    share.copy(share(rhs, copies), work.block(0, m, columns), {}, call.of_b());
    if (n == 0) {
      // gels would clear b, all of which is the residual.
      share.clear(share(info_slot));
    } else {
      call.engine().least_squares(share.queue, share(factors), sharing.side_by_side(work), share(info_slot));
    }
    share.copy(work.block(0, n, columns), share(x, copies));
    if (has_residues) sum_squares(share, work, n, share(squares), share(sums, copies));
    sharing.hand_out(share, share(info_slot), outcomes);
  });
  call.finish();
  return call.answer(
      nb::make_tuple(call.deliver(solution), call.deliver(residues), std::min(m, n), nb::none()));
}

}  // namespace basalt::python
