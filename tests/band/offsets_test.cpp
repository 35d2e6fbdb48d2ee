// Leading dimensions and strides whose offsets do not fit in 32 bits.
#include "band/fixture.hpp"
#include "support/far_arrays.hpp"

namespace basalt::test {
namespace {

constexpr Index count = 3;
constexpr Index slot = FarArrays::slot;

class OffsetTest : public BandTest {
 protected:
  /// The three arguments share `memory`, each in its own slot.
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
  const std::shared_ptr<std::byte> memory =
      FarArrays::memory(queue(), is_on_gpu(), Arithmetic(precision()).element_bytes);
  if (!memory) GTEST_SKIP() << "no room for 2^31 elements";
  for (const Spread spread : {Spread::Columns, Spread::Members, Spread::MembersBackwards}) {
    for (const Call call : std::span(band_calls).first(4)) {
      check_spread(memory.get(), call, square(3, 1, 1), spread);
      if (spread != Spread::MembersBackwards) check_spread(memory.get(), call, square(9, 6, 5), spread);
    }
  }
}

}  // namespace
}  // namespace basalt::test
