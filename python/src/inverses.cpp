// Inverses and determinants.
#include <basalt/dense.hpp>

#include "determinant.hpp"
#include "functions.hpp"

namespace basalt::python {

nb::object inv(Call& call, nb::handle a_object, bool overwrite_a) {
  const Array given = call.square_input("a", a_object, overwrite_a);
  const Array result = call.result_from(given, given.batch);
  const Operand a = given.over(given.batch);
  const Operand x = result.over(given.batch);
  const Operand info = call.info(given.batch, Failure::Singular, "a");
  call.run(a.count, 2 * a.member_bytes(), {}, [&](const Share& share) {
    const bool copies = !a.is_column_major();
    copies ? share.copy(share(a), share(x), {}, call.of_a()) : share.inspect(share(a), call.of_a());
    with_scalar_of(x, [&]<class T> {
      inverse<T>(share.queue, share(copies ? x : a).matrices<T>(), share(x).matrices<T>(),
                 infos(share(info)));
    });
  });
  call.finish();
  return call.answer(call.deliver(result));
}

nb::object slogdet(Call& call, nb::handle a_object) {
  const Array given = call.square_input("a", a_object);
  const Shape& batch = given.batch;
  const Operand a = given.over(batch);
  const Array signs = call.result(batch, a.entry, Member::Scalar);
  const Array logarithms = call.result(batch, real_part(a.entry), Member::Scalar);
  const Operand sign = signs.over(batch);
  const Operand log_abs = logarithms.over(batch);
  Scratch scratch;
  const Slot lu = scratch.add(a.entry, a.rows, a.columns);
  const Slot pivots = scratch.add(Entry::Int32, a.rows, 1);
  const Slot info = scratch.add(Entry::Int32, 1, 1);
  call.run(a.count, a.member_bytes(), scratch, [&](const Share& share) {
    const Determinant job{share(lu), share(pivots), share(sign), share(log_abs)};
    share.copy(share(a), job.lu);
    call.engine().factor(share.queue, {{}, job.lu, job.pivots}, share(info));
    share.place ? cuda::determinants(*share.place, job) : cpu::determinants(job);
  });
  call.finish();
  return nb::make_tuple(call.deliver(signs), call.deliver(logarithms));
}

}  // namespace basalt::python
