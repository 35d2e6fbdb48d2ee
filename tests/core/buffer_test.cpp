#include <limits>

#include "support/fixture.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

BASALT_SUITE(Buffers, BackendTest, "");

TEST_P(Buffers, HoldWhatIsCopiedInEachDirection) {
  const Bytes host = random().matrix(33, 3).encode(precision());
  const Buffer first(queue(), host);
  Buffer<std::byte> second(queue(), first.size());
  copy(queue(), first.data(), second.data(), first.size());
  EXPECT_EQ(second.to_host(), host);

  Bytes expected = host;
  std::copy_n(host.begin(), 5, expected.begin() + 7);
  copy(queue(), host.data(), second.data() + 7, 5);
  EXPECT_EQ(second.to_host(), expected);
}

TEST_P(Buffers, MayBeEmptyOrMoved) {
  Buffer<int> buffer(queue(), 0);
  EXPECT_EQ(buffer.size(), 0);
  EXPECT_TRUE(buffer.to_host().empty());
  buffer = Buffer(queue(), std::vector{1, 2, 3});
  const Buffer<int> moved = std::move(buffer);
  EXPECT_EQ(moved.to_host(), (std::vector{1, 2, 3}));
}

TEST_P(Buffers, OutliveTheQueueTheyCameFrom) {
  const Buffer buffer(make_queue(GetParam().backend), std::vector{4, 5});
  EXPECT_EQ(buffer.to_host(), (std::vector{4, 5}));
}

TEST_P(Buffers, RefuseImpossibleSizes) {
  const auto error_for = [&](Index size) {
    return error_from([&] { return Buffer<double>(queue(), size); });
  };
  EXPECT_EQ(error_for(-1).argument(), "size");
  EXPECT_EQ(error_for(std::numeric_limits<Index>::max()).argument(), "size");
  EXPECT_EQ(error_for(Index{1} << 57).kind(), Error::Kind::OutOfMemory);
  EXPECT_EQ(Buffer(queue(), std::vector{6}).to_host(), std::vector{6})
      << "a refusal must leave the queue usable";
}

TEST_P(Buffers, CopyRefusesNullAndNegativeCounts) {
  int value = 0;
  EXPECT_EQ(error_from([&] { copy<int>(queue(), nullptr, &value, 1); }).argument(), "from");
  EXPECT_EQ(error_from([&] { copy<int>(queue(), &value, nullptr, 1); }).argument(), "to");
  EXPECT_EQ(error_from([&] { copy(queue(), &value, &value, -1); }).argument(), "count");
  EXPECT_NO_THROW(copy<int>(queue(), nullptr, nullptr, 0));
}

}  // namespace
}  // namespace basalt::test
