// The host posts numbered orders. Block 0 alone reads them, and decides whether one came in time; the other
// blocks follow its copy. No block waits for any but block 0, so they need not all fit on the device at once.
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

#include "gpu/blas/entries.hpp"
#include "gpu/blas/plans.hpp"
#include "gpu/blas/sliced.hpp"
#include "gpu/cuda/on_device.hpp"
#include "gpu/cuda/resident.hpp"

namespace basalt {
namespace {

constexpr int threads = 256;
constexpr int blocks_a_processor = 2;
/// For one launch.
constexpr int most_orders = 64;
/// As many as a warp reads at once.
constexpr int order_words = 3 * warp_size;
/// About 20 microseconds.
constexpr long long patience_cycles = 40'000;
/// Larger calls need the whole device.
constexpr double most_bytes = 32e6;

enum class Task : char { Copy, Gemv, Ger };

template <class T>
using CopyKernel = gpu::EntryCopy<T, false>;
template <class T>
using GemvKernel = gpu::SlicedProduct<T, 2>;
template <class T>
using GerKernel = gpu::EntryProduct<T, gpu::Family::RankOne, 4>;

constexpr int scratch_bytes = threads * 2 * sizeof(Complex<double>);

/// Each word of an order travels with the order's number, so that one read both polls and fetches.
using Letter = std::array<std::uint64_t, order_words>;
using Words = std::array<std::uint32_t, order_words>;

BASALT_INLINE std::uint64_t stamped(std::uint32_t word, std::uint32_t number) {
  return std::uint64_t{number} << 32 | word;
}

template <class T>
BASALT_INLINE volatile T& shared_with_others(T& value) {
  return value;
}

}  // namespace

/// All zeros tell the kernel to end.
struct alignas(16) ResidentKernel::Order {
  std::array<std::byte, sizeof(Words) - 8> kernel{};
  int blocks = 0;
  Task task{};
  Precision precision{};
  bool stays = false;
  /// Padding would leave the last word indeterminate.
  char unused = 0;
};

/// In host memory.
struct ResidentKernel::Mailbox {
  Letter letter;
  /// The numbers of the latest order that is done, and of the latest that came too late.
  alignas(128) std::uint32_t done;
  std::uint32_t missed;
};

/// In device memory.
struct ResidentKernel::Relay {
  /// A block that starts late still needs one order when the next is given up.
  std::array<Letter, 2> letters;
  unsigned blocks_done;
};

namespace {

using Order = ResidentKernel::Order;
using Mailbox = ResidentKernel::Mailbox;
using Relay = ResidentKernel::Relay;

static_assert(sizeof(Order) == sizeof(Words));

std::atomic<const ResidentKernel*> latest_caller;

template <class Kernel, class... Arguments>
std::optional<Order> order_for(Task task, const BlasCall& call, const Arguments&... arguments) {
  static_assert(sizeof(Kernel) <= sizeof(Order::kernel) && Kernel::max_threads == threads);
  const std::optional<Grid> grid = Kernel::grid(call.problem, arguments...);
  if (!grid) return std::nullopt;
  Order order{.blocks = static_cast<int>(grid->blocks), .task = task, .precision = call.problem.precision};
  const Kernel kernel(call, arguments...);
  std::memcpy(order.kernel.data(), &kernel, sizeof kernel);
  return order;
}

std::optional<Order> order_for(const BlasCall& call, const Variant& variant, Index all_threads) {
  const Problem& problem = call.problem;
  const double entries = static_cast<double>(problem.count) * static_cast<double>(problem.m * problem.n) *
                         static_cast<double>(std::max<Index>(problem.k, 1));
  if (entries * bytes_of(problem.precision) > most_bytes || !gpu::has_int_steps(call)) return std::nullopt;
  return with_value(problem.precision, [&]<class T>() -> std::optional<Order> {
    if (problem.routine == Routine::Copy) return order_for<CopyKernel<T>>(Task::Copy, call, variant);
    if (is_rank_one(problem.routine) && variant.kernel == "entry")
      return order_for<GerKernel<T>>(Task::Ger, call, variant);
    if (variant.kernel != "slices" && variant.kernel != "short") return std::nullopt;
    // The slices are rounded up to a power of two.
    return order_for<GemvKernel<T>>(Task::Gemv, call, Variant{.threads = threads, .block = 64, .rows = 2},
                                    all_threads / 2);
  });
}

template <class Kernel>
BASALT_DEVICE void run_blocks(const Order& order) {
  BASALT_NO_UNROLL
  for (int block = blockIdx.x; block < order.blocks; block += gridDim.x) {
    reinterpret_cast<const Kernel&>(order.kernel).run_block(block);
    Block::sync();
  }
}

template <class T>
BASALT_DEVICE void run_task(const Order& order) {
  if (order.task == Task::Copy) run_blocks<CopyKernel<T>>(order);
  if (order.task == Task::Gemv) run_blocks<GemvKernel<T>>(order);
  if (order.task == Task::Ger) run_blocks<GerKernel<T>>(order);
}

BASALT_DEVICE void fence_with_device() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }
BASALT_DEVICE void fence_with_host() { asm volatile("fence.acq_rel.sys;" ::: "memory"); }

/// For one thread of each block.
BASALT_DEVICE void report(std::uint32_t number, Mailbox& mailbox, Relay& relay) {
  fence_with_device();
  if (atomicInc(&relay.blocks_done, gridDim.x - 1) != gridDim.x - 1) return;
  fence_with_host();
  shared_with_others(mailbox.done) = number;
}

/// For one warp of each block.
BASALT_DEVICE void receive(std::uint32_t number, Mailbox& mailbox, Relay& relay, Words& order) {
  constexpr int per_lane = order_words / warp_size;
  const auto for_each_word = [](const auto& function) {
    BASALT_UNROLL
    for (int i = 0; i < per_lane; ++i) function(i, i * warp_size + Thread::rank());
  };
  const bool leads = blockIdx.x == 0;
  Letter& copy = relay.letters[number % 2];
  Letter& source = leads ? mailbox.letter : copy;
  std::array<std::uint64_t, per_lane> words;
  bool has_come = false;
  for (const long long start = clock64(); !has_come;) {
    if (leads && Thread::ballot(clock64() - start > patience_cycles) != 0) break;
    for_each_word([&](int i, int at) { words[i] = shared_with_others(source[at]); });
    has_come = true;
    for_each_word([&](int i, int /*at*/) { has_come &= words[i] >> 32 == number; });
    has_come = Thread::ballot(has_come) == Thread::all_lanes;
  }
  if (!has_come) {
    for_each_word([&](int i, int /*at*/) { words[i] = stamped(0, number); });
    if (Thread::rank() == 0) shared_with_others(mailbox.missed) = number;
  }
  // Besides ordering, the fences drop what the caches hold of earlier orders' arrays.
  leads ? fence_with_host() : fence_with_device();
  for_each_word([&](int i, int at) {
    if (leads) shared_with_others(copy[at]) = words[i];
    order[at] = static_cast<std::uint32_t>(words[i]);
  });
}

__global__ void __launch_bounds__(threads, 3)
    serve(const __grid_constant__ Words first, std::uint32_t number, Mailbox* mailbox, Relay* relay) {
  alignas(Order) __shared__ Words words;
  const auto& order = reinterpret_cast<const Order&>(words);
  if (Thread::rank() < order_words) words[Thread::rank()] = first[Thread::rank()];
  for (Block::sync(); order.blocks > 0; Block::sync()) {
    if (order.precision == Precision::S) run_task<float>(order);
    if (order.precision == Precision::D) run_task<double>(order);
    if (order.precision == Precision::C) run_task<Complex<float>>(order);
    if (order.precision == Precision::Z) run_task<Complex<double>>(order);
    const bool stays = order.stays;
    Block::sync();
    // Another warp than the first, which meanwhile looks for the next order.
    if (Thread::rank() == warp_size) report(number, *mailbox, *relay);
    if (!stays) return;
    ++number;
    if (Thread::rank() < warp_size) receive(number, *mailbox, *relay, words);
  }
}

}  // namespace

ResidentKernel::ResidentKernel(cudaStream_t stream, int device)
    : stream_(stream),
      blocks_(blocks_a_processor * attribute(cudaDevAttrMultiProcessorCount, device)),
      can_stay_(attribute(cudaDevAttrConcurrentManagedAccess, device) != 0) {
  Mailbox* mailbox = nullptr;
  check_cuda(cudaHostAlloc(&mailbox, sizeof(Mailbox), cudaHostAllocMapped), "allocate host memory");
  mailbox_.reset(new (mailbox) Mailbox());
  Relay* relay = nullptr;
  check_cuda(cudaMalloc(&relay, sizeof(Relay)), "allocate");
  relay_.reset(relay);
  check_cuda(cudaMemsetAsync(relay, 0, sizeof(Relay), stream), "clear memory");
}

ResidentKernel::~ResidentKernel() { cudaStreamSynchronize(stream_); }

bool ResidentKernel::run(const BlasCall& call, const Variant& variant) {
  std::optional<Order> order = order_for(call, variant, Index{blocks_} * threads);
  if (!order) return false;
  order->stays = may_stay();
  post(*order);
  await(*order);
  orders_taken_ = order->stays ? orders_taken_ + 1 : 0;
  return true;
}

void ResidentKernel::dismiss() {
  latest_caller.store(this, std::memory_order_relaxed);
  if (std::exchange(orders_taken_, 0) > 0) post(Order());
}

/// A kernel that stays keeps part of the device from others, so it yields to other threads' calls at once,
/// and to anything else now and then.
bool ResidentKernel::may_stay() {
  return latest_caller.exchange(this, std::memory_order_relaxed) == this && can_stay_ &&
         orders_taken_ < most_orders;
}

void ResidentKernel::post(const Order& order) {
  ++number_;
  const auto words = std::bit_cast<Words>(order);
  std::atomic_thread_fence(std::memory_order_release);
  for (int i = 0; i < order_words; ++i) shared_with_others(mailbox_->letter[i]) = stamped(words[i], number_);
}

void ResidentKernel::launch(const Order& order) {
  const cudaLaunchConfig_t configuration{
      .gridDim = static_cast<unsigned>(order.stays ? blocks_ : order.blocks),
      .blockDim = threads,
      .dynamicSmemBytes = scratch_bytes,
      .stream = stream_};
  check_cuda(cudaLaunchKernelEx(&configuration, serve, std::bit_cast<Words>(order), number_, mailbox_.get(),
                                relay_.get()),
             "launch a kernel");
}

void ResidentKernel::await(const Order& order) {
  constexpr unsigned polls_between_queries = 1U << 16;
  const auto has_number = [&](std::uint32_t& slot) {
    return std::atomic_ref(slot).load(std::memory_order_acquire) == number_;
  };
  bool is_launched = false;
  for (unsigned polls = 1; !has_number(mailbox_->done); ++polls) {
    if (!is_launched && (orders_taken_ == 0 || has_number(mailbox_->missed))) {
      orders_taken_ = 0;
      launch(order);
      is_launched = true;
    }
    // A kernel that faults reports nothing.
    if (polls % polls_between_queries == 0) has_finished(stream_);
  }
}

}  // namespace basalt
