// Argument checks that every batched routine shares. Each throws an Error, or does nothing.
#pragma once

#include <basalt/queue.hpp>
#include <basalt/variants.hpp>
#include <basalt/views.hpp>

#include <cstddef>
#include <limits>
#include <span>
#include <string_view>

#include "core/backend.hpp"

namespace basalt {

/// An array that the call leaves alone need not exist.
enum class Access : char { None, Read, Write };

/// What messages call an array and the numbers that describe it.
struct ArrayNames {
  std::string_view array;
  std::string_view ld;
  std::string_view stride;
  std::string_view count;
  std::string_view offset = "offset";
};

inline constexpr ArrayNames a_names{"a", "lda", "stride_a", "a.count", "offset_a"};
inline constexpr ArrayNames b_names{"b", "ldb", "stride_b", "b.count", "offset_b"};
inline constexpr ArrayNames c_names{"c", "ldc", "stride_c", "c.count", "offset_c"};
inline constexpr ArrayNames band_names{"ab", "ldab", "stride_ab", "a.count"};
inline constexpr ArrayNames pivot_names{"ipiv", "inc_ipiv", "stride_ipiv", "pivots.count"};

/// Right-hand sides as matrices, of which a vector is one column.
template <class T>
Operand operand_of(const MatrixBatch<T>& b) {
  return {Members(b.members), 1, b.ld};
}
template <class T>
Operand operand_of(const VectorBatch<T>& b) {
  return {b.size > 0 ? Members(b.members) : Members(), b.increment, b.size};
}
template <class T>
Index columns_of(const MatrixBatch<T>& b) {
  return b.columns;
}
template <class T>
Index columns_of(const VectorBatch<T>& /*b*/) {
  return 1;
}

/// A batch of column-major arrays of any element type.
struct Arrays {
  template <class T>
  Arrays(const Batch<T>& batch, Index rows, Index columns, Index ld)
      : members(batch),
        count(batch.count),
        offset(batch.offset),
        rows(rows),
        columns(columns),
        ld(ld),
        element_bytes(sizeof(T)),
        host_alignment(alignof(T)) {}

  Members members;
  Index count;
  Index offset;
  Index rows;
  Index columns;
  Index ld;
  std::size_t element_bytes;
  std::size_t host_alignment;
};

class Check {
 public:
  /// Row numbers must fit in a Pivot or an Info.
  static constexpr Index largest_order = std::numeric_limits<Pivot>::max();

  Check(const Queue& queue, Routine routine, Index count)
      : backend_(queue.backend()), on_host_(backend_.is_host()), routine_(routine), count_(count) {}

  template <class Option>
  void letter(std::string_view argument, Option value, std::string_view allowed) const {
    for (const char each : allowed) {
      if (each == static_cast<char>(value)) return;
    }
    refuse_letter(argument, static_cast<char>(value), allowed);
  }
  void op(std::string_view argument, Op value) const { letter(argument, value, "NTC"); }
  void size(std::string_view argument, Index value, Index most = largest_order) const {
    if (value < 0 || value > most) refuse_size(argument, value, most);
  }
  /// `meaning` says where the bound comes from, as in "2*kl + ku + 1".
  void at_least(std::string_view argument, Index value, Index least, std::string_view meaning) const {
    if (value < least) refuse_bound(argument, value, "be at least", least, meaning);
  }
  void equal(std::string_view argument, Index value, Index expected, std::string_view meaning) const {
    if (value != expected) refuse_bound(argument, value, "equal", expected, meaning);
  }

  /// The count, pointer, leading dimension and stride. `rows_meaning` names the least leading dimension.
  void arrays(const ArrayNames& names, const Arrays& arrays, std::string_view rows_meaning,
              Access access) const;
  /// A vector with a positive increment, which `names.ld` names.
  template <class T>
  void vector(const ArrayNames& names, const VectorBatch<T>& vector, Access access) const {
    arrays(names, {vector.members, 1, vector.size, vector.increment}, "the least increment", access);
  }
  template <class T>
  void right_hand_sides(const VectorBatch<T>& b, Index n) const {
    equal("b.size", b.size, n, "n");
    vector({"b", "inc_b", "stride_b", "b.count"}, b, Access::Write);
  }
  template <class T>
  void right_hand_sides(const MatrixBatch<T>& b, Index n) const {
    equal("b.rows", b.rows, n, "n");
    arrays(b_names, {b.members, b.rows, b.columns, b.ld}, "max(1, n)", Access::Write);
  }
  /// A leading dimension, increment or offset, of which a member takes `times`.
  void steps(std::string_view argument, Index step, Index times, std::size_t element_bytes) const;
  /// An array with a value for each member.
  void values(std::string_view argument, const void* address, std::size_t bytes,
              std::size_t host_alignment) const;
  void aligned(std::string_view argument, const void* address, std::size_t alignment) const;
  /// The host addresses of an output's members, none of them null.
  void apart(std::string_view argument, std::span<const void* const> addresses) const;
  /// Of two operands that are not empty. They may lie in each other's padding, so only a common first entry
  /// proves that they overlap.
  void differs(std::string_view argument, const Members& output, std::string_view other,
               const Members& input) const {
    if (begin_alike(output, input)) refuse_overlap(argument, output, other);
  }
  [[nodiscard]] bool begin_alike(const Members& a, const Members& b) const {
    return count_ > 0 && a.base() != nullptr && a.base() == b.base() && a.offset() == b.offset();
  }
  [[noreturn]] void refuse_overlap(std::string_view argument, const Members& output,
                                   std::string_view other) const;
  void info(std::span<Info> info) const;
  void count() const { size("count", count_, std::numeric_limits<Index>::max()); }

 private:
  [[noreturn]] void refuse_letter(std::string_view argument, char letter, std::string_view allowed) const;
  [[noreturn]] void refuse_size(std::string_view argument, Index value, Index most) const;
  [[noreturn]] void refuse_bound(std::string_view argument, Index value, std::string_view relation,
                                 Index bound, std::string_view meaning) const;
  /// A GPU loads a complex number in one piece, so there it must be aligned to its whole size.
  [[nodiscard]] std::size_t alignment(std::size_t bytes, std::size_t host_alignment) const {
    return on_host_ ? host_alignment : bytes;
  }
  void pointer(std::string_view argument, const void* address, std::size_t alignment) const;
  void strides(const ArrayNames& names, const Arrays& arrays, Access access) const;
  void host_pointers(std::string_view argument, const Members& members, Access access) const;

  const Backend& backend_;
  bool on_host_;
  Routine routine_;
  Index count_;
};

}  // namespace basalt
