#include "support/far_arrays.hpp"

#include <basalt/error.hpp>

#include <sys/mman.h>

namespace basalt::test {
namespace {

constexpr Index reach = Index{1} << 31;

}  // namespace

std::shared_ptr<std::byte> FarArrays::memory(const Queue& queue, bool on_gpu, Index element_bytes) {
  const Index bytes = (reach + 3 * slot) * element_bytes;
  if (!on_gpu) {
    void* pages =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return nullptr;
    return {static_cast<std::byte*>(pages), [bytes](std::byte* first) { munmap(first, bytes); }};
  }
  try {
    const auto buffer = std::make_shared<Buffer<std::byte>>(queue, bytes);
    return {buffer, buffer->data()};
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::OutOfMemory) throw;
    return nullptr;
  }
}

FarArrays::FarArrays(const ArrayArgument& packed, Index element_bytes, std::byte* first, Spread spread)
    : packed_(packed), far_(packed), element_bytes_(element_bytes), columns_(packed.stride / packed.ld) {
  far_.base = first;
  if (spread == Spread::Columns && columns_ > 1) {
    far_.ld = reach / (columns_ - 1) + 1;
    far_.stride = packed.ld;
  } else if (spread != Spread::Columns) {
    far_.stride = reach / (packed.count - 1) + 1;
  }
  if (spread == Spread::MembersBackwards) {
    far_.base += (packed.count - 1) * far_.stride * element_bytes;
    far_.stride = -far_.stride;
  }
}

void FarArrays::copy_members(const Queue& queue, const ArrayArgument& from, const ArrayArgument& to) const {
  const Index columns_a_copy = from.ld == to.ld ? columns_ : 1;
  for (Index member = 0; member < packed_.count; ++member) {
    for (Index j = 0; j < columns_; j += columns_a_copy) {
      const auto column = [&](const ArrayArgument& array) {
        return array.base + (member * array.stride + j * array.ld) * element_bytes_;
      };
      copy(queue, column(from), column(to), columns_a_copy * packed_.ld * element_bytes_);
    }
  }
}

}  // namespace basalt::test
