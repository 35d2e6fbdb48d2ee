// Passes over operands that Basalt's routines do not offer: copies with any strides, inspections and
// determinants.
#pragma once

#include <basalt/queue.hpp>

#include <cstdint>
#include <type_traits>

#include "operand.hpp"

namespace basalt::python {

/// What a copy does besides copying.
struct Changes {
  /// Only these entries are read.
  Region region{};
  /// Otherwise the other entries become zero.
  bool keeps_rest = false;
  bool conjugates = false;
  /// For pivots, which SciPy counts from 0.
  std::int32_t addend = 0;

  [[nodiscard]] bool alters_values() const { return conjugates || addend != 0; }
};

/// An entry as plain numbers, so that device code can work on it.
template <class Part, int parts>
struct Numbers {
  std::array<Part, parts> part;

  [[nodiscard]] constexpr Numbers changed(const Changes& changes) const {
    Numbers result = *this;
    if constexpr (parts == 2) result.part[1] = changes.conjugates ? -part[1] : part[1];
    if constexpr (std::is_integral_v<Part>)
      result.part[0] = static_cast<Part>(std::int64_t{part[0]} + changes.addend);
    return result;
  }

  /// An integer is an `info`, and any but 0 is bad.
  [[nodiscard]] constexpr bool is_bad() const {
    if constexpr (std::is_integral_v<Part>) return part[0] != 0;
    return !(part[0] * 0 == 0 && part[parts - 1] * 0 == 0);
  }
};

template <class Function>
void with_numbers(Entry entry, const Function& function) {
  switch (entry) {
    case Entry::Float:
      return function(Numbers<float, 1>{});
    case Entry::Double:
      return function(Numbers<double, 1>{});
    case Entry::ComplexFloat:
      return function(Numbers<float, 2>{});
    case Entry::ComplexDouble:
      return function(Numbers<double, 2>{});
    case Entry::Int32:
      return function(Numbers<std::int32_t, 1>{});
  }
}

using Flag = std::int32_t;

/// Asks for a flag to be set if a region has an infinity, a NaN, or an `info` that is not 0.
struct Inspection {
  Flag* flag = nullptr;
  Region region{};
};

struct Determinant;

/// Members with more rows are transposed by Basalt's routine instead of by `copy`.
inline constexpr Index most_short_rows = 8;

namespace cpu {
/// `to` has column-major members, and either is `from` or lies apart from what is read.
void copy(const Operand& from, const Operand& to, const Changes& changes);
bool has_bad_entry(const Operand& a, const Region& region);
void determinants(const Determinant& job);
}  // namespace cpu

namespace cuda {
struct Stream {
  int device = 0;
  void* handle = nullptr;
};

/// The inspection sees only what is copied.
void copy(Stream stream, const Operand& from, const Operand& to, const Changes& changes,
          const Inspection& inspection);
void inspect(Stream stream, const Operand& a, const Inspection& inspection);
void determinants(Stream stream, const Determinant& job);
/// Memory of the host that every GPU can write, which is never freed.
void* allocate_shared(int device, std::size_t bytes);
}  // namespace cuda

}  // namespace basalt::python
