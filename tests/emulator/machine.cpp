#include "emulator/machine.hpp"

#include <basalt/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <exception>
#include <memory>
#include <numeric>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include "emulator/copies.hpp"
#include "emulator/fiber.hpp"

namespace basalt::emulator {

thread_local constinit Place place;

namespace {

/// How many warp operations a lane may be ahead of the slowest.
constexpr Index most_lead = 64;
constexpr Index most_blocks = 5;

[[noreturn]] void fail(std::string_view fault) {
  throw Error(Error::Kind::DeviceFailure, fmt::format("emulated GPU: {}", fault));
}

void run_kernel() noexcept;

struct GpuThread {
  Fiber fiber{run_kernel};
  bool has_returned = true;
  /// The thread can go on once `*awaited` has reached `needed`.
  const Index* awaited = &needed;
  Index needed = 0;
  Index warp_operations = 0;
  Copies copies;
};

/// One operation of a warp.
struct Meeting {
  Index number = -1;
  std::string_view operation;
  Index arrivals = 0;
  std::array<std::uint32_t, max_warp_size> words{};
  std::array<Factors, 32> factors{};
};

class Block {
 public:
  /// Takes its threads from `pool`, from number `first_thread` on.
  Block(const Launch& launch, const Place& in_grid, std::deque<GpuThread>& pool, int first_thread,
        std::minstd_rand& random)
      : launch_(launch),
        in_grid_(in_grid),
        width_(launch.warp_size),
        random_(random),
        scratch_(launch.grid.scratch_bytes, std::byte{poison}),
        live_threads_(launch.grid.threads),
        reads_at_once_(random() % 2 == 0) {
    meetings_.resize(std::max<std::size_t>(meetings_.size(), launch.grid.threads / width_));
    while (std::ssize(pool) < first_thread + launch.grid.threads) pool.emplace_back();
    for (int rank = 0; rank < launch.grid.threads; ++rank) {
      GpuThread& thread = *threads_.emplace_back(&pool[first_thread + rank]);
      thread.has_returned = false;
      thread.awaited = &thread.needed;
      thread.warp_operations = 0;
      thread.copies.abandon();
    }
  }

  /// Runs up to the grid's next barrier, and returns whether there is one.
  bool run() {
    place = in_grid_;
    place.scratch = scratch_.data();
    std::vector<int> warps(threads_.size() / width_);
    std::iota(warps.begin(), warps.end(), 0);
    for (const int warp : warps) {
      for (Meeting& meeting : meetings_[warp]) meeting.number = -1;
    }
    awaits_grid_ = false;
    while (live_threads_ > 0 && (fault_ || !awaits_grid_)) {
      std::ranges::shuffle(warps, random_);
      for (const int warp : warps) run_warp(warp);
      ++barriers_passed_;
    }
    return live_threads_ > 0;
  }

  void rethrow_fault() const {
    if (fault_) std::rethrow_exception(fault_);
  }

  void run_current_thread() noexcept {
    try {
      if (!fault_) launch_.kernel();
    } catch (...) {
      if (!fault_) fault_ = std::current_exception();
    }
    current().has_returned = true;
    --live_threads_;
  }

  [[nodiscard]] GpuThread& current() const { return *threads_[place.rank]; }

  void sync_block() { wait_until(barriers_passed_, barriers_passed_ + 1); }

  void sync_grid() {
    if (!launch_.grid.runs_at_once) fail("sync_grid in a grid that does not run at once");
    awaits_grid_ = true;
    sync_block();
  }

  /// Waits only for the lane that it reads, because a shuffle orders no memory.
  std::uint32_t shuffle(std::uint32_t word, int lane) {
    const Meeting& meeting = arrive("shuffle", word);
    lane &= width_ - 1;
    wait_until(threads_[(place.rank & -width_) + lane]->warp_operations, meeting.number + 1);
    return meeting.words[lane];
  }

  /// Every lane's word.
  std::span<const std::uint32_t> gather(std::string_view operation, std::uint32_t word) {
    const Meeting& meeting = arrive(operation, word);
    wait_until(meeting.arrivals, width_);
    return std::span(meeting.words).first(width_);
  }

  std::span<const Factors> gather(const Factors& factors) {
    const Meeting& meeting = arrive("multiply_accumulate", 0, factors);
    wait_until(meeting.arrivals, width_);
    return meeting.factors;
  }

  void copy_async(void* to, const void* from, std::size_t bytes) {
    if (bytes != 4 && bytes != 8 && bytes != Copies::most_bytes)
      fail("copy_async of other than 4, 8 or 16 bytes");
    if (!in_scratch(to, bytes) || in_scratch(from, 1))
      fail("copy_async must go from global memory to scratch");
    if ((address(to) | address(from)) % bytes != 0) fail("copy_async of a misaligned element");
    current().copies.start(to, from, bytes, reads_at_once_);
  }

 private:
  static std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

  [[nodiscard]] bool in_scratch(const void* pointer, std::size_t bytes) const {
    const std::uintptr_t first = address(scratch_.data());
    return address(pointer) >= first && address(pointer) + bytes <= first + scratch_.size();
  }

  /// Until each lane has returned or stands at the block's barrier. After a fault, the lanes unwind.
  void run_warp(int warp) {
    for (bool moved = true; moved;) {
      moved = false;
      const int first = static_cast<int>(random_() % max_warp_size);
      const int odd_step = static_cast<int>(random_() % max_warp_size) | 1;
      for (int turn = 0; turn < width_; ++turn) {
        place.rank = warp * width_ + ((first + turn * odd_step) & (width_ - 1));
        GpuThread& thread = current();
        if (thread.has_returned || (*thread.awaited < thread.needed && !fault_)) continue;
        thread.fiber.resume();
        moved = true;
      }
    }
    if (!fault_) check_lanes_agree(warp);
  }

  void check_lanes_agree(int warp) {
    const auto lanes = std::span(threads_).subspan(static_cast<std::size_t>(warp) * width_, width_);
    const auto [behind, ahead] = std::ranges::minmax_element(lanes, {}, &GpuThread::warp_operations);
    if ((*behind)->warp_operations == (*ahead)->warp_operations) return;
    const std::string fault = fmt::format(
        "emulated GPU: deadlock in warp {}: lane {} {} without taking part in lane {}'s operation", warp,
        behind - lanes.begin(), (*behind)->has_returned ? "returned" : "reached sync_block",
        ahead - lanes.begin());
    fault_ = std::make_exception_ptr(Error(Error::Kind::DeviceFailure, fault));
  }

  const Meeting& arrive(std::string_view operation, std::uint32_t word, const Factors& factors = {}) {
    const Index number = current().warp_operations++;
    Meeting& meeting = meetings_[place.rank / width_][number % (2 * most_lead)];
    if (meeting.number != number) {
      meeting.number = number;
      meeting.operation = operation;
      meeting.arrivals = 0;
    }
    if (meeting.operation.data() != operation.data() && meeting.operation != operation) {
      fail(fmt::format("thread {} calls {} where another lane calls {}", place.rank, operation,
                       meeting.operation));
    }
    meeting.words[place.rank & (width_ - 1)] = word;
    meeting.factors[place.rank % meeting.factors.size()] = factors;
    ++meeting.arrivals;
    if (number % most_lead == most_lead - 1) wait_until(meeting.arrivals, width_);
    return meeting;
  }

  void wait_until(const Index& counter, Index needed) {
    if (counter >= needed) return;
    GpuThread& thread = current();
    thread.awaited = &counter;
    thread.needed = needed;
    thread.fiber.suspend();
    if (fault_) std::rethrow_exception(fault_);
  }

  /// A ring for each warp, kept between blocks.
  static inline thread_local std::vector<std::array<Meeting, 2 * most_lead>> meetings_;

  const Launch& launch_;
  Place in_grid_;
  int width_;
  std::minstd_rand& random_;
  std::vector<std::byte> scratch_;
  std::vector<GpuThread*> threads_;
  int live_threads_;
  bool reads_at_once_;
  Index barriers_passed_ = 0;
  bool awaits_grid_ = false;
  std::exception_ptr fault_;
};

thread_local constinit Block* running = nullptr;

void run_kernel() noexcept { running->run_current_thread(); }

void check(const Launch& launch) {
  const Grid& grid = launch.grid;
  const int most_threads = std::min(launch.max_threads, max_block_threads);
  if (grid.blocks < 1 || (grid.runs_at_once && grid.blocks > processors))
    fail(fmt::format("a grid of {} blocks", grid.blocks));
  if (grid.threads < 1 || grid.threads % launch.warp_size != 0 || grid.threads > most_threads) {
    fail(fmt::format("{} threads a block, but warps have {} and the kernel takes at most {}", grid.threads,
                     launch.warp_size, most_threads));
  }
  if (grid.scratch_bytes < 0 || grid.scratch_bytes > max_scratch_bytes) {
    fail(fmt::format("{} bytes of scratch, but a block has at most {}", grid.scratch_bytes,
                     max_scratch_bytes));
  }
}

/// Blocks take turns from one barrier of the grid to the next.
void run_together(std::vector<std::unique_ptr<Block>>& blocks, std::minstd_rand& random) {
  bool have_parted = false;
  for (std::size_t waiting = blocks.size(); waiting > 0;) {
    std::ranges::shuffle(blocks, random);
    waiting = std::ranges::count_if(blocks, [](const auto& block) { return (running = block.get())->run(); });
    have_parted = have_parted || (waiting > 0 && waiting < blocks.size());
  }
  running = nullptr;
  for (const auto& block : blocks) block->rethrow_fault();
  if (have_parted) fail("deadlock: a block returned while others wait in sync_grid");
}

}  // namespace

void run(const Launch& launch) {
  check(launch);
  static thread_local std::deque<GpuThread> pool;
  const Grid& grid = launch.grid;
  std::minstd_rand random(launch.seed);
  std::vector<Index> numbers(grid.runs_at_once ? grid.blocks : std::min((grid.blocks + 1) / 2, most_blocks));
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, random);
  std::vector<std::unique_ptr<Block>> started;
  for (const Index number : numbers) {
    const Place in_grid{.block_size = grid.threads, .block = number, .blocks = std::ssize(numbers)};
    const int first_thread = static_cast<int>(started.size()) * grid.threads;
    started.push_back(std::make_unique<Block>(launch, in_grid, pool, first_thread, random));
    if (grid.runs_at_once && started.size() < numbers.size()) continue;
    run_together(started, random);
    started.clear();
  }
}

void sync_grid() { running->sync_grid(); }

void sync_block() { running->sync_block(); }

void sync_warp() { running->gather("sync_warp", 0); }

std::uint32_t shuffle(std::uint32_t word, int lane) { return running->shuffle(word, lane); }

std::uint64_t ballot(bool condition) {
  const std::span votes = running->gather("ballot", condition ? 1 : 0);
  std::uint64_t mask = 0;
  for (std::size_t lane = 0; lane < votes.size(); ++lane) mask |= std::uint64_t{votes[lane]} << lane;
  return mask;
}

std::uint32_t warp_max(std::uint32_t word) { return std::ranges::max(running->gather("warp_max", word)); }

std::array<double, 4> multiply_accumulate(std::array<double, 4> sums, const Factors& factors) {
  const std::span lanes = running->gather(factors);
  const std::size_t lane = place.rank % lanes.size();
  for (std::size_t term = 0; term < 4; ++term) {
    const Factors& of_row = lanes[lane / 4 * 4 + term];
    for (std::size_t side = 0; side < 2; ++side) {
      const double b = lanes[(lane % 4 * 2 + side) * 4 + term].b;
      sums[side] += of_row.upper_a * b;
      sums[2 + side] += of_row.lower_a * b;
    }
  }
  return sums;
}

void copy_async(void* to, const void* from, std::size_t bytes, bool wanted) {
  running->copy_async(to, wanted ? from : nullptr, bytes);
}

void commit_copies() { running->current().copies.commit(); }

void wait_copies(int pending) { running->current().copies.wait(pending); }

}  // namespace basalt::emulator
