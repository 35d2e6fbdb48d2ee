// The emulator is of use only if broken kernels fail on it.
#include "emulator/machine.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "support/mismatch.hpp"

namespace basalt::emulator {
namespace {

class Emulator : public testing::TestWithParam<int> {
 protected:
  static constexpr int threads = 128;
  static constexpr Grid one_block{1, threads, threads * sizeof(float)};

  static int width() { return GetParam(); }
  static float* scratch() { return reinterpret_cast<float*>(place.scratch); }

  static void launch(const std::function<void()>& kernel, const Grid& grid = one_block,
                     std::uint32_t seed = 1) {
    run({grid, width(), threads, seed, kernel});
  }

  static testing::AssertionResult fails_with(std::string_view words, const std::function<void()>& kernel,
                                             const Grid& grid = one_block) {
    const std::string message = test::error_from([&] { launch(kernel, grid); }).what();
    return testing::AssertionResult(message.contains(words)) << message;
  }

  /// How many threads miss what the thread at `distance` wrote before `between`.
  static int stale_reads(int distance, void (*between)()) {
    int stale = 0;
    launch([&] {
      scratch()[place.rank] = 1;
      between();
      stale += scratch()[place.rank ^ distance] == 1 ? 0 : 1;
    });
    return stale;
  }
};

INSTANTIATE_TEST_SUITE_P(, Emulator, testing::Values(32, 64), testing::PrintToStringParamName());

TEST_P(Emulator, WarpOperationsGiveTheirDefinedResults) {
  int wrong = 0;
  launch([&] {
    const int lane = place.rank % width();
    const int first = place.rank - lane;
    for (int step = 0; step < 300; ++step) {
      wrong += std::cmp_equal(shuffle(place.rank + step, step / 100 * lane + width()),
                              first + step / 100 * lane % width() + step)
                   ? 0
                   : 1;
    }
    wrong += ballot(lane == 1 || lane == width() - 1) == (std::uint64_t{1} << (width() - 1)) + 2 ? 0 : 1;
    wrong += std::cmp_equal(warp_max(place.rank), first + width() - 1) ? 0 : 1;
  });
  EXPECT_EQ(wrong, 0);
}

TEST_P(Emulator, OnlyTheRightSyncOrdersMemory) {
  EXPECT_EQ(stale_reads(1, sync_warp), 0);
  EXPECT_EQ(stale_reads(width(), sync_block), 0);
  EXPECT_GT(stale_reads(1, [] {}), 0);
  EXPECT_GT(stale_reads(1, [] { shuffle(0, 0); }), 0);
  EXPECT_GT(stale_reads(width(), sync_warp), 0);
}

TEST_P(Emulator, TheSeedDecidesTheOrder) {
  const auto order = [](std::uint32_t seed) {
    std::vector<int> ranks;
    launch([&] { ranks.push_back(place.rank); }, one_block, seed);
    return ranks;
  };
  EXPECT_EQ(order(1), order(1));
  EXPECT_NE(order(1), order(2));
}

TEST_P(Emulator, CopiesLandOnlyAtTheirWait) {
  const float source = 7;
  std::array<float, 4> seen{};
  launch([&] {
    if (place.rank != 0) return;
    scratch()[0] = scratch()[1] = 1;
    copy_async(scratch(), &source, sizeof source, true);
    commit_copies();
    copy_async(scratch() + 1, &source, sizeof source, false);
    commit_copies();
    seen[0] = scratch()[0];
    wait_copies(1);
    seen[1] = scratch()[0];
    seen[2] = scratch()[1];
    wait_copies(0);
    seen[3] = scratch()[1];
  });
  EXPECT_TRUE(std::isnan(seen[0]) && std::isnan(seen[2]));
  EXPECT_EQ(seen[1], source);
  EXPECT_EQ(seen[3], 0);
}

TEST_P(Emulator, StartsFewerBlocksEachWithPoisonedScratch) {
  int poisoned_blocks = 0;
  const auto kernel = [&] {
    if (place.rank == 0 && std::isnan(std::exchange(scratch()[0], 1.0F))) ++poisoned_blocks;
  };
  launch(kernel, {4, threads, 4});
  EXPECT_EQ(poisoned_blocks, 2);
}

TEST_P(Emulator, ReturnedThreadsDoNotHoldUpBarriers) {
  int passed = 0;
  launch([&] {
    if (place.rank > 4) return;
    sync_block();
    ++passed;
  });
  EXPECT_EQ(passed, 5);
}

TEST_P(Emulator, BlocksThatRunAtOnceMeetAtTheGridsBarrier) {
  constexpr Grid together{processors, threads, 0, true};
  int arrived = 0;
  int early = 0;
  launch(
      [&] {
        ++arrived;
        sync_grid();
        if (arrived < processors * threads) ++early;
      },
      together);
  EXPECT_EQ(early, 0);
  EXPECT_TRUE(fails_with("deadlock", [] { place.block == 1 ? sync_block() : sync_grid(); }, together));
  EXPECT_TRUE(fails_with("at once", sync_grid));
  EXPECT_TRUE(fails_with("blocks", [] {}, {processors + 1, threads, 0, true}));
}

TEST_P(Emulator, ReportsLanesThatPartWays) {
  EXPECT_TRUE(fails_with("deadlock", [] { place.rank == 3 ? sync_block() : sync_warp(); }));
  EXPECT_TRUE(fails_with("deadlock", [] {
    if (place.rank != 3) shuffle(0, 0);
  }));
  EXPECT_TRUE(fails_with("ballot", [] { static_cast<void>(place.rank == 3 ? ballot(true) : warp_max(0)); }));
  EXPECT_EQ(stale_reads(1, sync_warp), 0) << "a failure must leave the emulator usable";
}

TEST_P(Emulator, RefusesWhatAGpuWould) {
  const float source = 0;
  EXPECT_TRUE(fails_with("threads", [] {}, {1, 2 * threads, 0}));
  EXPECT_TRUE(fails_with("threads", [] {}, {1, width() + 1, 0}));
  EXPECT_TRUE(fails_with("scratch", [] {}, {1, threads, max_scratch_bytes + 1}));
  EXPECT_TRUE(fails_with("blocks", [] {}, {0, threads, 0}));
  EXPECT_TRUE(fails_with("scratch", [&] { copy_async(scratch() + threads, &source, sizeof source, true); }));
  EXPECT_TRUE(fails_with("misaligned", [&] { copy_async(place.scratch + 1, &source, sizeof source, true); }));
}

}  // namespace
}  // namespace basalt::emulator
