// Leading dimensions and strides whose offsets do not fit in 32 bits.
#pragma once

#include <memory>

#include "support/device_arrays.hpp"

namespace basalt::test {

enum class Spread : char { Columns, Members, MembersBackwards };

/// An argument that is spread over 2^31 elements, with a packed twin that it is copied from and to.
class FarArrays {
 public:
  /// Arguments that begin this many elements apart never meet, if their members are smaller: every step is
  /// near a fraction of 2^31.
  static constexpr Index slot = 4096;

  /// Room for three arguments, or null. Host memory takes up only the pages that are touched.
  static std::shared_ptr<std::byte> memory(const Queue& queue, bool on_gpu, Index element_bytes);

  FarArrays(const ArrayArgument& packed, Index element_bytes, std::byte* first, Spread spread);

  [[nodiscard]] const ArrayArgument& argument() const { return far_; }
  void scatter(const Queue& queue) const { copy_members(queue, packed_, far_); }
  void gather(const Queue& queue) const { copy_members(queue, far_, packed_); }

 private:
  void copy_members(const Queue& queue, const ArrayArgument& from, const ArrayArgument& to) const;

  ArrayArgument packed_;
  ArrayArgument far_;
  Index element_bytes_;
  Index columns_;
};

}  // namespace basalt::test
