#pragma once

#include <array>
#include <string_view>

#include "batch/check.hpp"

namespace basalt {

/// Takes a BLAS routine's arguments one by one, checks each, and runs them as a BlasCall.
class BlasRequest {
 public:
  /// A size without a name follows from others that have been checked.
  struct Size {
    std::string_view name;
    Index value = 0;
  };

  template <class T>
  BlasRequest(const Queue& queue, Routine routine, const Batch<T>& output)
      : queue_(queue), check_(queue, routine, output.count) {
    call_.problem.routine = routine;
    call_.problem.precision = precision_of<T>;
    call_.problem.count = output.count;
    call_.problem.addressing = output.layout == Layout::Strided ? Addressing::Strided : Addressing::Pointers;
  }

  [[nodiscard]] const Check& check() const { return check_; }

  void side(Side side);
  void uplo(Uplo uplo);
  void diag(Diag diag);
  /// The output's rows and columns, and the length of the sums.
  void sizes(Size m, Size n, Size k);

  template <class T>
  void alpha(const Coefficient<T>& alpha) {
    take("alpha", alpha, call_.alpha);
  }
  template <class T>
  void beta(const Coefficient<T>& beta) {
    take("beta", beta, call_.beta);
  }

  template <class View>
  Operand input(const ArrayNames& names, const View& view) {
    if (reads_inputs())
      inputs_.at(inputs_.front().name.empty() ? 0 : 1) = {names.array, Members(view.members)};
    return operand(names, view, reads_inputs() ? Access::Read : Access::None);
  }
  template <class View>
  Operand output(const ArrayNames& names, const View& view) {
    check_apart_from_inputs(names.array, Members(view.members));
    return operand(names, view, has_work() ? Access::Write : Access::None);
  }

  void a(const Operand& stored, Op op = Op::NoTrans);
  void b(const Operand& stored, Op op = Op::NoTrans);
  void run(const Operand& output);

 private:
  struct NamedMembers {
    std::string_view name;
    Members members;
  };

  template <class T>
  Operand operand(const ArrayNames& names, const MatrixBatch<T>& view, Access access) {
    return matrix(names, {view.members, view.rows, view.columns, view.ld}, access);
  }
  template <class T>
  Operand operand(const ArrayNames& names, const VectorBatch<T>& view, Access access) {
    return vector(names, {view.members, 1, view.size, view.increment}, access);
  }

  Operand matrix(const ArrayNames& names, const Arrays& arrays, Access access);
  /// `row` holds the vector as one row, with the increment for `ld`. The result is a column.
  Operand vector(const ArrayNames& names, Arrays row, Access access);
  template <class T>
  void take(std::string_view name, const Coefficient<T>& given, Scalars& taken) {
    taken = Scalars(given);
    if (!given.is_per_member) return;
    if (has_work()) check_.values(name, given.members, sizeof(T), alignof(T));
    call_.problem.per_member_scalars = true;
  }
  void check_apart_from_inputs(std::string_view name, const Members& output) const;
  void note_addressing(const Members& members);
  void move_to_left_side();

  [[nodiscard]] bool has_work() const { return !is_empty(call_.problem); }
  [[nodiscard]] bool reads_inputs() const {
    return has_work() && (is_copy(call_.problem.routine) || (call_.problem.k > 0 && !call_.alpha.is(0)));
  }

  const Queue& queue_;
  Check check_;
  BlasCall call_;
  std::array<NamedMembers, 2> inputs_;
};

}  // namespace basalt
