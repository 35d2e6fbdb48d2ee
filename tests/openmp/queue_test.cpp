#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>

#include "support/fixture.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

BASALT_SUITE(OpenMpQueue, BackendTest, "openmp");

TEST_P(OpenMpQueue, IsListedAmongTheDevices) {
  const Device own = queue().device();
  EXPECT_EQ(own.kind, DeviceKind::OpenMp);
  EXPECT_TRUE(std::ranges::any_of(devices(), [&](const Device& listed) {
    return listed.kind == own.kind && listed.index == own.index && listed.name == own.name;
  }));
}

TEST_P(OpenMpQueue, RefusesTheHostAndMissingDevices) {
  const auto host = static_cast<int>(std::ranges::count(devices(), DeviceKind::OpenMp, &Device::kind));
  for (const int device : {host, host + 1, -2}) {
    EXPECT_EQ(error_from([&] { Queue::openmp(device); }).argument(), "device");
  }
}

TEST_P(OpenMpQueue, RefusesHostMemoryOnAGpu) {
  if (!is_on_gpu()) GTEST_SKIP();
  std::vector<double> host(2);
  EXPECT_EQ(error_from([&] {
              copy<double>(queue(), {single<const double>(host.data()), 1}, {single(&host[1]), 1});
            }).argument(),
            "x");
}

TEST_P(OpenMpQueue, LeavesTheWayThatThreadsWaitForAGpu) {
  if (!queue().device().architecture.starts_with("sm_")) GTEST_SKIP();
  const auto context_flags = [] {
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    unsigned flags = 0;
    int is_active = 0;
    const auto get_state =
        reinterpret_cast<int (*)(int, unsigned*, int*)>(dlsym(driver, "cuDevicePrimaryCtxGetState"));
    EXPECT_EQ(get_state(0, &flags, &is_active), 0);
    return flags;
  };
  const unsigned before = context_flags();
  constexpr unsigned spinning = 1;
  EXPECT_EQ(before & spinning, 0U);
  Buffer<double> pair(queue(), std::vector{1.0, 2.0});
  copy<double>(queue(), {single<const double>(pair.data()), 1}, {single(pair.data() + 1), 1});
  EXPECT_EQ(context_flags(), before);
}

/// Needs a process of its own, with OMP_TARGET_OFFLOAD=DISABLED.
TEST(OpenMpFallback, ARegionOnTheHostIsAnError) {
  if (std::getenv("OMP_TARGET_OFFLOAD") == nullptr) GTEST_SKIP();
  const Error error = error_from([] { Queue::openmp(); });
  EXPECT_EQ(error.kind(), Error::Kind::Unavailable);
  if (std::getenv("BASALT_REQUIRE_OPENMP") != nullptr) {
    EXPECT_TRUE(std::string(error.what()).contains("on the host")) << error.what();
  }
  EXPECT_EQ(std::ranges::count(devices(), DeviceKind::OpenMp, &Device::kind), 0);
}

}  // namespace
}  // namespace basalt::test
