#pragma once

#include <basalt/buffer.hpp>
#include <basalt/views.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "support/matrix.hpp"

namespace basalt::test {

/// How the members of a batch lie in memory. Distances are in elements.
struct Placement {
  /// Memory ends where the batch does, so that a memory checker sees the smallest overrun.
  std::string_view name = "packed";
  Layout layout = Layout::Strided;
  /// Before the first member and after the last.
  Index guard = 0;
  Index ld_padding = 0;
  Index gap = 0;
  bool is_reversed = false;
  /// The members lie in each other's padding.
  bool is_interleaved = false;
  /// Inputs have one member, with a stride of 0. Outputs ignore this.
  bool shares_inputs = false;
  /// The Batch's offset, by which its pointers fall short of the members. At most `guard`.
  Index offset = 0;
  /// A band job's arrays count as one row, so that their leading dimension is an increment.
  bool has_increments = false;
};

inline constexpr std::array placements{
    Placement{},
    Placement{.name = "misaligned", .guard = 65},
    Placement{.name = "padded", .guard = 64, .ld_padding = 3, .gap = 5},
    Placement{.name = "pointers", .layout = Layout::Pointers, .is_reversed = true},
    Placement{.name = "negative stride", .guard = 64, .gap = 2, .is_reversed = true},
    Placement{.name = "padded pointers", .layout = Layout::Pointers, .guard = 33, .ld_padding = 1, .gap = 1},
    Placement{.name = "interleaved", .guard = 64, .is_interleaved = true},
};

inline bool everywhere(Index /*row*/, Index /*column*/) { return true; }

/// One argument of a call: a batch of column-major arrays.
struct Operand {
  std::string_view name;
  Index element_bytes = 0;
  Index rows = 0;
  Index columns = 0;
  /// The packed elements of each member. A longer batch repeats them in turn.
  std::vector<Bytes> members;
  /// Whether the call may write an element. Empty for an input.
  std::function<bool(Index row, Index column)> is_output;
};

/// A Batch of any element type, and its leading dimension.
struct ArrayArgument {
  Layout layout = Layout::Strided;
  /// The first member, or the array of pointers.
  std::byte* base = nullptr;
  Index stride = 0;
  Index count = 0;
  Index ld = 0;
  Index offset = 0;

  template <class T>
  [[nodiscard]] Batch<T> batch() const {
    if (layout == Layout::Pointers) return pointers(reinterpret_cast<T* const*>(base), count).shifted(offset);
    return strided(reinterpret_cast<T*>(base), stride, count).shifted(offset);
  }
};

/// An operand on a queue's device, with NaNs all around it.
class DeviceArrays {
 public:
  DeviceArrays(const Queue& queue, Operand operand, Index count, const Placement& placement);

  [[nodiscard]] ArrayArgument argument();

  /// Enqueues a copy of the first values to the device.
  void upload();
  /// Each member as it now is, repeats included. Throws a Mismatch if anything but an
  /// output has changed.
  [[nodiscard]] std::vector<Bytes> download() const;
  /// For an input.
  void require_unchanged() const { require_only_outputs_changed(memory_.to_host()); }

 private:
  [[nodiscard]] Index byte_offset(Index member, Index column) const {
    return (first_ + member * stride_ + column * ld_) * operand_.element_bytes;
  }
  [[nodiscard]] Bytes first_image(Index elements) const;
  void require_only_outputs_changed(Bytes image) const;

  /// Consecutive outputs in a column, as bytes from the start of the member.
  struct Run {
    Index offset;
    Index bytes;
  };

  Queue queue_;
  Operand operand_;
  Index count_;
  Layout layout_;
  Index offset_;
  Index ld_ = 0;
  Index stride_ = 0;
  Index first_ = 0;
  std::vector<Run> outputs_;
  Bytes image_;
  Buffer<std::byte> memory_;
  Buffer<std::byte*> addresses_;
};

}  // namespace basalt::test
