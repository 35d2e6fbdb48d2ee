#include <basalt/varied.hpp>

#include "batch/grouped.hpp"
#include "batch/instantiate.hpp"
#include "core/misuse.hpp"

namespace basalt::varied {
namespace {

/// What messages call an operand's sizes.
struct SizeNames {
  std::string_view rows;
  std::string_view columns;
};

/// Takes a routine's arguments one by one, checks what the host can see of each, and runs them.
template <class T>
class Request {
 public:
  Request(const Queue& queue, Routine routine, Index count)
      : queue_(queue),
        check_(queue, routine, count),
        call_{.problem = {.routine = routine, .precision = precision_of<T>, .count = count}} {}

  Request& op(std::string_view name, Op Problem::* field, Op value) {
    check_.op(name, value);
    call_.problem.*field = value;
    return *this;
  }
  Request& uplo(Uplo value) {
    check_.letter("uplo", value, "LU");
    call_.problem.uplo = value;
    return *this;
  }

  Request& matrices(VariedOperand VariedCall::* field, const ArrayNames& names, const SizeNames& sizes,
                    const VariedMatrices<const T>& view) {
    call_.*field = {members(names, view.members), size(sizes.rows, view.rows),
                    size(sizes.columns, view.columns), size(names.ld, view.ld)};
    return *this;
  }
  /// `rows` names the rows, which a square matrix has in its order.
  Request& a(const VariedMatrices<const T>& view, std::string_view rows = "n") {
    return matrices(&VariedCall::a, a_names, {rows, "n"}, view);
  }
  Request& a(const VariedBands<const T>& view, std::string_view rows = "n") {
    call_.kl = size("kl", view.kl);
    call_.ku = size("ku", view.ku);
    return matrices(&VariedCall::a, band_names, {rows, "n"},
                    {view.members, view.rows, view.columns, view.ld});
  }
  Request& b(const VariedMatrices<const T>& view) {
    return matrices(&VariedCall::b, b_names, {"n", "nrhs"}, view);
  }
  Request& pivots(const Batch<const Pivot>& batch) {
    call_.pivots = members(pivot_names, batch);
    return *this;
  }
  Request& scalars(std::string_view name, Scalars VariedCall::* field, const Coefficient<T>& given) {
    if (given.is_per_member && has_members()) check_.values(name, given.members, sizeof(T), alignof(T));
    call_.*field = Scalars(given);
    return *this;
  }

  void run(std::span<Info> info) {
    check_.info(info);
    check_.count();
    call_.info = info.data();
    if (!has_members()) return;
    Backend& backend = queue_.backend();
    if (backend.is_host()) return run_grouped(queue_, check_, call_);
    check_strides_of_outputs();
    backend.run(call_);
  }

 private:
  /// The sizes lie on the device, so of members that coincide, the host sees only these.
  void check_strides_of_outputs() const {
    const auto check = [&](const ArrayNames& names, const Members& members, bool is_output) {
      if (is_output && call_.problem.count > 1 && members.base() != nullptr &&
          members.layout() == Layout::Strided && members.stride() == 0)
        refuse(to_string(call_.problem.routine), names.stride, 0, "keep the members of an output apart");
    };
    check(call_.is_band() ? band_names : a_names, call_.a.members, call_.writes_a());
    check(pivot_names, call_.pivots, call_.writes_a());
    check(b_names, call_.b.members, call_.writes_b());
    check(c_names, call_.c.members, true);
  }

  [[nodiscard]] bool has_members() const { return call_.problem.count > 0; }

  [[nodiscard]] Size size(std::string_view name, const Size& given) const {
    if (given.is_per_member && has_members())
      check_.values(name, given.members, sizeof(Index), alignof(Index));
    return given;
  }

  template <class Element>
  [[nodiscard]] Members members(const ArrayNames& names, const Batch<const Element>& batch) const {
    check_.equal(names.count, batch.count, call_.problem.count, "the count");
    if (has_members() && batch.layout == Layout::Pointers) {
      check_.values(names.array, static_cast<const void*>(batch.addresses), sizeof(void*), alignof(void*));
    } else if (has_members()) {
      check_.values(names.array, batch.first, sizeof(Element), alignof(Element));
      check_.steps(names.stride, batch.stride, batch.count, sizeof(Element));
    }
    return Members(batch);
  }

  const Queue& queue_;
  Check check_;
  VariedCall call_;
};

}  // namespace

template <class T>
void gbtrf(const Queue& queue, const VariedBands<T>& a, const Batch<Pivot>& pivots, std::span<Info> info) {
  Request<T>(queue, Routine::Gbtrf, a.members.count).a(a, "m").pivots(pivots).run(info);
}

template <class T>
void gbtrs(const Queue& queue, Op op, const Input<VariedBands, T>& factors, const Batch<const Pivot>& pivots,
           const VariedMatrices<T>& b, std::span<Info> info) {
  Request<T>(queue, Routine::Gbtrs, b.members.count)
      .op("trans", &Problem::op, op)
      .a(factors)
      .pivots(pivots)
      .b(b)
      .run(info);
}

template <class T>
void gbsv(const Queue& queue, const VariedBands<T>& a, const Batch<Pivot>& pivots, const VariedMatrices<T>& b,
          std::span<Info> info) {
  Request<T>(queue, Routine::Gbsv, a.members.count).a(a).pivots(pivots).b(b).run(info);
}

template <class T>
void getrf(const Queue& queue, const VariedMatrices<T>& a, const Batch<Pivot>& pivots, std::span<Info> info) {
  Request<T>(queue, Routine::Getrf, a.members.count).a(a, "m").pivots(pivots).run(info);
}

template <class T>
void getrs(const Queue& queue, Op op, const Input<VariedMatrices, T>& factors,
           const Batch<const Pivot>& pivots, const VariedMatrices<T>& b, std::span<Info> info) {
  Request<T>(queue, Routine::Getrs, b.members.count)
      .op("trans", &Problem::op, op)
      .a(factors)
      .pivots(pivots)
      .b(b)
      .run(info);
}

template <class T>
void gesv(const Queue& queue, const VariedMatrices<T>& a, const Batch<Pivot>& pivots,
          const VariedMatrices<T>& b, std::span<Info> info) {
  Request<T>(queue, Routine::Gesv, a.members.count).a(a).pivots(pivots).b(b).run(info);
}

template <class T>
void potrf(const Queue& queue, Uplo uplo, const VariedMatrices<T>& a, std::span<Info> info) {
  Request<T>(queue, Routine::Potrf, a.members.count).uplo(uplo).a(a).run(info);
}

template <class T>
void potrs(const Queue& queue, Uplo uplo, const Input<VariedMatrices, T>& factor, const VariedMatrices<T>& b,
           std::span<Info> info) {
  Request<T>(queue, Routine::Potrs, b.members.count).uplo(uplo).a(factor).b(b).run(info);
}

template <class T>
void posv(const Queue& queue, Uplo uplo, const VariedMatrices<T>& a, const VariedMatrices<T>& b,
          std::span<Info> info) {
  Request<T>(queue, Routine::Posv, a.members.count).uplo(uplo).a(a).b(b).run(info);
}

template <class T>
void gemm(const Queue& queue, Op op_a, Op op_b, const CoefficientOf<T>& alpha,
          const Input<VariedMatrices, T>& a, const Input<VariedMatrices, T>& b, const CoefficientOf<T>& beta,
          const VariedMatrices<T>& c, std::span<Info> info) {
  const auto stored = [](Op op, SizeNames names) {
    return op == Op::NoTrans ? names : SizeNames{names.columns, names.rows};
  };
  Request<T>(queue, Routine::Gemm, c.members.count)
      .op("transa", &Problem::op, op_a)
      .op("transb", &Problem::op_b, op_b)
      .scalars("alpha", &VariedCall::alpha, alpha)
      .matrices(&VariedCall::a, a_names, stored(op_a, {"m", "k"}), a)
      .matrices(&VariedCall::b, b_names, stored(op_b, {"k", "n"}), b)
      .scalars("beta", &VariedCall::beta, beta)
      .matrices(&VariedCall::c, c_names, {"m", "n"}, c)
      .run(info);
}

BASALT_INSTANTIATE_ROUTINE(gbtrf)
BASALT_INSTANTIATE_ROUTINE(gbtrs)
BASALT_INSTANTIATE_ROUTINE(gbsv)
BASALT_INSTANTIATE_ROUTINE(getrf)
BASALT_INSTANTIATE_ROUTINE(getrs)
BASALT_INSTANTIATE_ROUTINE(gesv)
BASALT_INSTANTIATE_ROUTINE(potrf)
BASALT_INSTANTIATE_ROUTINE(potrs)
BASALT_INSTANTIATE_ROUTINE(posv)
BASALT_INSTANTIATE_ROUTINE(gemm)

}  // namespace basalt::varied
