// Leading dimensions and strides whose offsets do not fit in 32 bits.
#include <sys/mman.h>

#include <memory>

#include "band/fixture.hpp"

namespace basalt::test {
namespace {

constexpr Index reach = Index{1} << 31;
constexpr Index count = 3;
/// In elements: more than any of the members here, or its columns, needs.
constexpr Index slot = 4096;

/// Null if there is no room. Host memory takes up only the pages that are touched.
std::shared_ptr<std::byte> huge_array(const Queue& queue, bool on_gpu, Index bytes) {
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

enum class Spread : char { Columns, Members, MembersBackwards };

/// An argument that is spread over 2^31 elements, with a packed twin that it is copied from and to.
class FarArrays {
 public:
  FarArrays(const ArrayArgument& packed, Index element_bytes, std::byte* first, Spread spread)
      : packed_(packed), far_(packed), element_bytes_(element_bytes), columns_(packed.stride / packed.ld) {
    far_.base = first;
    if (spread == Spread::Columns && columns_ > 1) {
      far_.ld = reach / (columns_ - 1) + 1;
      far_.stride = packed.ld;
    } else if (spread != Spread::Columns) {
      far_.stride = reach / (count - 1) + 1;
    }
    if (spread == Spread::MembersBackwards) {
      far_.base += (count - 1) * far_.stride * element_bytes;
      far_.stride = -far_.stride;
    }
  }

  [[nodiscard]] const ArrayArgument& argument() const { return far_; }
  void scatter(const Queue& queue) const { copy_members(queue, packed_, far_); }
  void gather(const Queue& queue) const { copy_members(queue, far_, packed_); }

 private:
  void copy_members(const Queue& queue, const ArrayArgument& from, const ArrayArgument& to) const {
    const Index columns_a_copy = from.ld == to.ld ? columns_ : 1;
    for (Index member = 0; member < count; ++member) {
      for (Index j = 0; j < columns_; j += columns_a_copy) {
        const auto column = [&](const ArrayArgument& array) {
          return array.base + (member * array.stride + j * array.ld) * element_bytes_;
        };
        copy(queue, column(from), column(to), columns_a_copy * packed_.ld * element_bytes_);
      }
    }
  }

  ArrayArgument packed_;
  ArrayArgument far_;
  Index element_bytes_;
  Index columns_;
};

class OffsetTest : public BandTest {
 protected:
  /// The three arguments share `memory`. Each keeps to its own slot, because every step is near a power of
  /// two.
  void check_spread(std::byte* memory, Call call, const Shape& shape, Spread spread) {
    const Index element_bytes = Arithmetic(precision()).element_bytes;
    const std::vector<BandSystem> systems = random_systems(call, shape, 3, count);
    DeviceJob packed(queue(), precision(), job_for(call, systems));
    BandArguments arguments = packed.arguments();
    const std::array arrays{
        FarArrays(arguments.ab, element_bytes, memory, spread),
        FarArrays(arguments.b, element_bytes, memory + slot * element_bytes, spread),
        FarArrays(arguments.pivots, sizeof(Pivot), memory + 2 * slot * element_bytes, spread)};
    arguments.ab = arrays[0].argument();
    arguments.b = arrays[1].argument();
    arguments.pivots = arrays[2].argument();
    const std::string detail = fmt::format("ldab={} stride_ab={}", arguments.ab.ld, arguments.ab.stride);
    for_each_variant(arguments.problem, detail, [&](const Queue& queue) {
      packed.upload();
      for (const FarArrays& array : arrays) array.scatter(queue);
      arguments.call(queue);
      for (const FarArrays& array : arrays) array.gather(queue);
      for (Index member = 0; const BandSystem& result : packed.download()) {
        if (call.routine != Routine::Gbtrs) require_factors(precision(), systems[member], result);
        if (call.routine != Routine::Gbtrf) require_solution(precision(), call.op, systems[member], result.b);
        ++member;
      }
    });
  }
};

BASALT_SUITE(BandOffsets, OffsetTest, "");

TEST_P(BandOffsets, ReachPast32Bits) {
  const Index bytes = (reach + 3 * slot) * Arithmetic(precision()).element_bytes;
  const std::shared_ptr<std::byte> memory = huge_array(queue(), is_cuda(), bytes);
  if (!memory) GTEST_SKIP() << "no room for " << bytes << " bytes";
  for (const Spread spread : {Spread::Columns, Spread::Members, Spread::MembersBackwards}) {
    for (const Call call : std::span(band_calls).first(4)) {
      check_spread(memory.get(), call, square(3, 1, 1), spread);
      if (spread != Spread::MembersBackwards) check_spread(memory.get(), call, square(9, 6, 5), spread);
    }
  }
}

}  // namespace
}  // namespace basalt::test
