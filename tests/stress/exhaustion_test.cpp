// This takes all of a GPU's memory for a moment.
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <optional>

#include "band/fixture.hpp"
#include "support/refusal.hpp"

namespace basalt::test {
namespace {

constexpr Index mebibyte = Index{1} << 20;

/// While it lives, the process can map only a little more than it has.
class AddressLimit {
 public:
  AddressLimit() {
    Index pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &before_);
    const rlimit lowered{static_cast<rlim_t>(pages * getpagesize() + 64 * mebibyte), before_.rlim_max};
    setrlimit(RLIMIT_AS, &lowered);
  }
  AddressLimit(const AddressLimit&) = delete;
  AddressLimit& operator=(const AddressLimit&) = delete;
  ~AddressLimit() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

std::vector<Buffer<std::byte>> take_all_memory(const Queue& queue) {
  std::vector<Buffer<std::byte>> taken;
  taken.reserve(10'000);
  for (Index bytes = Index{1} << 36; bytes >= 2 * mebibyte;) {
    try {
      taken.emplace_back(queue, bytes);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::OutOfMemory) throw;
      bytes /= 2;
    }
  }
  return taken;
}

BASALT_SUITE(Exhaustion, BandTest, "c");

TEST_P(Exhaustion, NoRoomForWorkspaceIsAnErrorThatLosesNothing) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer needs its address space";
#endif
  if (precision() != Precision::D) GTEST_SKIP() << "one precision is enough";
  const Queue own = is_cuda() ? queue() : Queue::cpu(1);
  const Call call{Routine::Gbsv};
  const std::vector<BandSystem> systems = random_systems(call, square(2000, 5, 5), 1, 1);
  BandJob job = job_for(call, systems);
  job.count = 32;
  job.placement = placements_with_increments.front();
  DeviceJob on_device(own, precision(), job);
  on_device.upload();
  const BandSystem before = on_device.download().front();
  {
    std::optional<AddressLimit> limit;
    if (!is_cuda()) limit.emplace();
    const auto taken = take_all_memory(own);
    const Error error = error_from([&] { on_device.arguments().call(own); });
    EXPECT_EQ(error.kind(), Error::Kind::OutOfMemory);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "workspace", error.what());
  }
  EXPECT_TRUE(identical(on_device.download().front(), before));
  on_device.arguments().call(own);
  require_solution(precision(), Op::NoTrans, systems.front(), on_device.download().front().b);
}

}  // namespace
}  // namespace basalt::test
