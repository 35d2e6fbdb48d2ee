#pragma once

#include "batch/check.hpp"
#include "batch/composed/matrices.hpp"

namespace basalt {

/// Takes a dense routine's arrays one by one, checks each, and runs them as a DenseCall.
class DenseRequest {
 public:
  template <class T>
  DenseRequest(const Queue& queue, Routine routine, const Batch<T>& members)
      : queue_(queue),
        check_(queue, routine, members.count),
        call_{.problem = {.routine = routine,
                          .precision = precision_of<std::remove_const_t<T>>,
                          .count = members.count}} {}

  [[nodiscard]] const Check& check() const { return check_; }
  [[nodiscard]] DenseCall& call() { return call_; }

  template <class T>
  void order(const MatrixBatch<T>& a) const {
    check_.size("n", a.columns);
    check_.equal("a.rows", a.rows, a.columns, "a.columns");
  }
  template <class T>
  void sizes(const MatrixBatch<T>& matrix) const {
    check_.size("m", matrix.rows);
    check_.size("n", matrix.columns);
  }
  /// N, or the adjoint by a name that suits the precision. Returns whether it is the adjoint.
  [[nodiscard]] bool is_adjoint(Op op) const;

  /// A constant view is an input, and any other an output.
  template <class T>
  [[nodiscard]] Matrices matrix(const ArrayNames& names, const MatrixBatch<T>& view) const {
    check_.arrays(names, {view.members, view.rows, view.columns, view.ld}, "max(1, rows)", access_to<T>);
    const bool exists = view.rows > 0 && view.columns > 0;
    return {{exists ? Members(view.members) : Members(), 1, view.ld},
            call_.problem.precision,
            view.rows,
            view.columns};
  }
  /// An output that shares no entry with `a`.
  template <class T>
  [[nodiscard]] Matrices matrix_beside(const Matrices& a, const ArrayNames& names,
                                       const MatrixBatch<T>& view) const {
    const Matrices output = matrix(names, view);
    check_.differs(names.array, output.operand.members, "a", a.operand.members);
    return output;
  }

  template <class P>
  void pivots(const VectorBatch<P>& view, Index steps) {
    check_.at_least("pivots.size", view.size, steps, "min(m, n)");
    check_.equal("pivots.increment", view.increment, 1, "that of LAPACK");
    call_.pivots = vector(pivot_names, view, steps);
  }
  template <class T>
  void tau(const VectorBatch<T>& view, Index reflectors) {
    check_.at_least("tau.size", view.size, reflectors, "min(m, n)");
    check_.equal("tau.increment", view.increment, 1, "that of LAPACK");
    call_.tau =
        vector({.array = "tau", .ld = {}, .stride = "stride_tau", .count = "tau.count"}, view, reflectors);
  }
  void info(std::span<Info> info);
  /// An array with a value for each member, or null if it is left out.
  template <class T>
  [[nodiscard]] T* optional(std::string_view name, std::string_view size_name, std::span<T> values) const {
    if (values.data() == nullptr || call_.problem.count <= 0) return nullptr;
    check_.values(name, values.data(), sizeof(T), alignof(T));
    check_.at_least(size_name, std::ssize(values), call_.problem.count, "the count");
    return values.data();
  }

  /// Whether both exist and have the same first entry.
  [[nodiscard]] bool begin_alike(const Matrices& a, const Matrices& b) const;

  /// Runs the routine of the normal form. ungqr has `reflectors`.
  void run(Routine routine, const Matrices& a, const Matrices& b = {}, Index reflectors = 0) const;

 private:
  template <class T>
  static constexpr Access access_to = std::is_const_v<T> ? Access::Read : Access::Write;

  template <class T>
  [[nodiscard]] Members vector(const ArrayNames& names, const VectorBatch<T>& view, Index size) const {
    check_.arrays(names, {view.members, size, 1, std::max<Index>(size, 1)}, {}, access_to<T>);
    return size > 0 ? Members(view.members) : Members();
  }
  void run_empty(const DenseCall& call) const;

  const Queue& queue_;
  Check check_;
  DenseCall call_;
};

}  // namespace basalt
