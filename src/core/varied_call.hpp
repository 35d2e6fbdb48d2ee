// A call whose members differ in size, as a device's back end receives it.
#pragma once

#include <basalt/varied.hpp>

#include <compare>
#include <limits>

#include "core/calls.hpp"

namespace basalt {

/// Of one member of an operand, as it is stored.
struct Extent {
  Index rows = 0;
  Index columns = 0;
  Index ld = 1;

  [[nodiscard]] BASALT_INLINE bool is_empty() const { return rows == 0 || columns == 0; }
  auto operator<=>(const Extent&) const = default;
};

struct MemberShape {
  Extent a;
  Extent b;
  Extent c;
  Index kl = 0;
  Index ku = 0;

  auto operator<=>(const MemberShape&) const = default;
};

/// One that the routine lacks is empty.
struct VariedOperand {
  Members members;
  Size rows;
  Size columns;
  Size ld = 1;
};

/// `problem` has the routine, the precision, the count, and the letters as the caller gave them.
struct VariedCall {
  Problem problem{};
  VariedOperand a{};
  VariedOperand b{};
  VariedOperand c{};
  Size kl{};
  Size ku{};
  Members pivots{};
  Scalars alpha{};
  Scalars beta{};
  Info* info = nullptr;

  [[nodiscard]] BASALT_INLINE bool is_band() const { return is_band_lu(problem.routine); }
  /// C is always an output, and the pivots are one if A is.
  [[nodiscard]] bool writes_a() const { return writes_b() && !only_solves(problem.routine); }
  [[nodiscard]] bool writes_b() const { return problem.routine != Routine::Gemm; }

  [[nodiscard]] BASALT_INLINE MemberShape shape_of(Index member) const {
    const auto of = [member](const Size& size) {
      return size.is_per_member ? size.members[member] : size.value;
    };
    const auto extent_of = [&](const VariedOperand& x) {
      return Extent{of(x.rows), of(x.columns), of(x.ld)};
    };
    return {extent_of(a), extent_of(b), extent_of(c), of(kl), of(ku)};
  }

  /// Whether the routine for equal members would take these sizes.
  [[nodiscard]] BASALT_INLINE bool accepts(const MemberShape& shape) const {
    const auto is_size = [](Index size) { return 0 <= size && size <= std::numeric_limits<Pivot>::max(); };
    const auto holds = [&](const Extent& x, Index stored_rows) {
      constexpr Index most_entries = Index{1} << 56;
      return is_size(x.rows) && is_size(x.columns) && x.ld >= stored_rows && x.ld > 0 &&
             x.ld < most_entries / (x.columns + 1);
    };
    if (!is_size(shape.kl) || !is_size(shape.ku) || !holds(shape.b, shape.b.rows) ||
        !holds(shape.c, shape.c.rows) ||
        !holds(shape.a, is_band() ? band_rows(shape.kl, shape.ku) : shape.a.rows)) {
      return false;
    }
    if (problem.routine == Routine::Gemm) {
      const Extent left = after(problem.op, shape.a);
      const Extent right = after(problem.op_b, shape.b);
      return left.rows == shape.c.rows && left.columns == right.rows && right.columns == shape.c.columns;
    }
    if (problem.routine == Routine::Gbtrf || problem.routine == Routine::Getrf) return true;
    return shape.a.rows == shape.a.columns &&
           (problem.routine == Routine::Potrf || shape.b.rows == shape.a.rows);
  }

  static BASALT_INLINE Extent after(Op op, const Extent& stored) {
    return op == Op::NoTrans ? stored : Extent{stored.columns, stored.rows, stored.ld};
  }
};

}  // namespace basalt
