// Where calls run.
#include <basalt/queue.hpp>

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <tuple>

#include "arrays.hpp"

namespace caller {
namespace {

bool is_loaded(const std::string& library) {
  std::stringstream mappings;
  mappings << std::ifstream("/proc/self/maps").rdbuf();
  return mappings.str().contains(library);
}

/// From host memory to host memory, without choosing a device.
double copied_on_host(double x) {
  int handle = 0;
  double y = 0;
  functions<double>().copy(handle, 1, &x, 1, &y, 1);
  return y;
}

bool has_gpu() { return device_count() > 0 && is_loaded("libcuda.so"); }

TEST(Dispatch, ACallerWithoutOffloadGetsTheCpu) {
  if (is_built_with_offload() && std::getenv("OMP_TARGET_OFFLOAD") == nullptr) GTEST_SKIP();
  EXPECT_EQ(copied_on_host(7), 7);
  EXPECT_FALSE(is_loaded("libbasalt_openmp"));
}

TEST(Dispatch, CallsWorkWhileTheProgramExits) {
  if (is_built_with_offload()) GTEST_SKIP();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_with_a_call = [] {
    std::ignore = std::atexit([] { std::_Exit(static_cast<int>(copied_on_host(7))); });
    std::exit(static_cast<int>(copied_on_host(1)));
  };
  EXPECT_EXIT(exit_with_a_call(), testing::ExitedWithCode(7), "");
}

TEST(Dispatch, MappedArraysAreUsedOnTheDevice) {
  if (!is_built_with_offload()) GTEST_SKIP();
  if (device_count() == 0 && std::getenv("BASALT_REQUIRE_OPENMP") == nullptr) GTEST_SKIP() << "no device";
  ASSERT_GT(device_count(), 0);
  EXPECT_TRUE(copies_between_regions());
  EXPECT_EQ(is_loaded("libbasalt_openmp"), !(BASALT_HAS_CUDA && has_gpu()));
}

TEST(Dispatch, AMissingDeviceIsRefused) {
  if (!is_built_with_offload() || device_count() == 0) GTEST_SKIP();
  set_default_device(device_count() + 1);
  EXPECT_THROW(copied_on_host(7), std::runtime_error);
  set_default_device(0);
}

TEST(Dispatch, MemoryOfTheOtherSideIsRefused) {
  if (!is_built_with_offload() || !has_gpu()) GTEST_SKIP();
  // A GPU that can read pageable memory may do the copy.
  try {
    EXPECT_EQ(copied_on_host(7), 7);
  } catch (const std::runtime_error& error) {
    EXPECT_TRUE(std::string(error.what()).contains("can reach")) << error.what();
  }
  const std::shared_ptr<double> on_gpu = to_device(std::vector{1.0, 2.0});
  set_default_device(device_count());
  int handle = 0;
  EXPECT_THROW(functions<double>().copy(handle, 1, on_gpu.get(), 1, on_gpu.get() + 1, 1), std::runtime_error);
  set_default_device(0);
}

TEST(Dispatch, AFaultOnTheGpuIsThrownByItsOwnCall) {
  if (!BASALT_HAS_CUDA || !is_built_with_offload() || !has_gpu()) GTEST_SKIP();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto copy_from_null = [] {
    const std::shared_ptr<double> y = to_device(std::vector{1.0});
    const std::shared_ptr<double*> members = to_device(std::vector<double*>{y.get(), nullptr});
    int handle = 0;
    int call = 0;
    try {
      for (; call < 4; ++call)
        functions<double>().copy_batched(handle, 1, members.get() + call / 3, 1, members.get(), 1, 1);
    } catch (const std::runtime_error&) {
      std::_Exit(call);
    }
  };
  EXPECT_EXIT(copy_from_null(), testing::ExitedWithCode(3), "");
}

// Comes last, since it loads the offload library.
TEST(Runtimes, AnyCallerCanHaveAnOpenMpQueue) {
  if (std::getenv("BASALT_REQUIRE_OPENMP") == nullptr) GTEST_SKIP() << "no device is promised";
  const int devices_before = device_count();
  EXPECT_EQ(basalt::Queue::openmp(0).device().kind, basalt::DeviceKind::OpenMp);
  EXPECT_EQ(device_count(), devices_before);
  if (!is_built_with_offload()) {
    EXPECT_EQ(copied_on_host(7), 7);
  }
}

}  // namespace
}  // namespace caller
