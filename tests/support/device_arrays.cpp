#include "support/device_arrays.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "support/mismatch.hpp"

namespace basalt::test {

DeviceArrays::DeviceArrays(const Queue& queue, Operand operand, Index count, const Placement& placement)
    : queue_(queue),
      operand_(std::move(operand)),
      count_(count),
      layout_(placement.layout),
      offset_(placement.offset),
      memory_(queue, 0),
      addresses_(queue, 0) {
  const Index rows = operand_.rows;
  const Index columns = operand_.columns;
  ld_ = std::max<Index>(placement.is_interleaved ? rows * count : rows + placement.ld_padding, 1);
  stride_ = placement.is_interleaved ? rows : ld_ * columns + placement.gap;
  if (placement.shares_inputs && !operand_.is_output) stride_ = 0;
  const Index last_member = std::max<Index>(count - 1, 0) * stride_;
  const Index extent = std::max<Index>(columns - 1, 0) * ld_ + rows;
  first_ = placement.guard + (placement.is_reversed ? last_member : 0);
  if (placement.is_reversed) stride_ = -stride_;

  const Index size = operand_.element_bytes;
  for (Index j = 0; operand_.is_output && j < columns; ++j) {
    for (Index i = 0; i < rows; ++i) {
      if (!operand_.is_output(i, j)) continue;
      const Index offset = (i + j * ld_) * size;
      if (outputs_.empty() || outputs_.back().offset + outputs_.back().bytes != offset) {
        outputs_.push_back({offset, 0});
      }
      outputs_.back().bytes += size;
    }
  }

  image_ = first_image(2 * placement.guard + last_member + extent);
  memory_ = Buffer<std::byte>(queue, std::ssize(image_));
  if (layout_ == Layout::Pointers) {
    std::vector<std::byte*> addresses(count);
    for (Index member = 0; member < count; ++member)
      addresses[member] = memory_.data() + byte_offset(member, 0) - offset_ * size;
    addresses_ = Buffer(queue, addresses);
  }
}

Bytes DeviceArrays::first_image(Index elements) const {
  // A NaN as a float or a double, and no row number. The payload shows one that has been moved.
  constexpr std::uint32_t guard_word = 0x7ff40000;
  Bytes image(elements * operand_.element_bytes);
  for (std::size_t byte = 0; byte < image.size(); byte += sizeof guard_word) {
    const std::uint32_t word = guard_word | static_cast<std::uint16_t>(byte);
    std::memcpy(&image[byte], &word, sizeof word);
  }
  const Index column_bytes = operand_.rows * operand_.element_bytes;
  for (Index member = 0; member < count_; ++member) {
    const Bytes& values = operand_.members[member % operand_.members.size()];
    for (Index j = 0; j < operand_.columns; ++j) {
      std::copy_n(values.data() + j * column_bytes, column_bytes, image.data() + byte_offset(member, j));
    }
  }
  return image;
}

ArrayArgument DeviceArrays::argument() {
  std::byte* base = layout_ == Layout::Pointers
                        ? reinterpret_cast<std::byte*>(addresses_.data())
                        : memory_.data() + byte_offset(0, 0) - offset_ * operand_.element_bytes;
  return {layout_, base, stride_, count_, ld_, offset_};
}

void DeviceArrays::upload() { copy(queue_, image_.data(), memory_.data(), memory_.size()); }

std::vector<Bytes> DeviceArrays::download() const {
  Bytes image = memory_.to_host();
  const Index column_bytes = operand_.rows * operand_.element_bytes;
  std::vector<Bytes> members(count_, Bytes(column_bytes * operand_.columns));
  for (Index member = 0; member < count_; ++member) {
    for (Index j = 0; j < operand_.columns; ++j) {
      std::copy_n(image.data() + byte_offset(member, j), column_bytes,
                  members[member].data() + j * column_bytes);
    }
  }
  require_only_outputs_changed(std::move(image));
  return members;
}

void DeviceArrays::require_only_outputs_changed(Bytes image) const {
  for (Index member = 0; member < count_; ++member) {
    for (const Run& run : outputs_) {
      const Index offset = byte_offset(member, 0) + run.offset;
      std::copy_n(image_.data() + offset, run.bytes, image.data() + offset);
    }
  }
  if (image.empty() || std::memcmp(image.data(), image_.data(), image.size()) == 0) return;
  const Index changed = std::ranges::mismatch(image, image_).in1 - image.begin();
  require(false, "{}[{}] was written, but is no output (ld {}, stride {})", operand_.name,
          changed / operand_.element_bytes - first_, ld_, stride_);
}

}  // namespace basalt::test
