#include "place.hpp"

#include <basalt/blas.hpp>
#include <basalt/buffer.hpp>

#include <omp.h>

#include <atomic>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <tuple>

namespace basalt::python {
namespace {

const Queue& cpu_queue(bool is_alone) {
  thread_local const Queue alone = Queue::cpu(1);
  thread_local const Queue team = Queue::cpu();
  return is_alone ? alone : team;
}

/// Shares have enough members to fill the SIMD lanes, unless members are too large for such kernels.
Index members_in_share(Index count, Index member_bytes, Index threads) {
  constexpr Index cache_bytes = 256 << 10;
  constexpr Index lanes = 32;
  if (member_bytes > cache_bytes) return 1;
  return std::max(lanes, std::min(count / threads, cache_bytes / member_bytes) / lanes * lanes);
}

/// A queue holds workspace, so each stream keeps its own.
struct Lane {
  explicit Lane(const Place& place) : queue(new_queue(place)), for_waits(new_queue(place)) {}

  Queue queue;
  std::mutex in_use;
  /// So that a thread that waits does not hold up those that only enqueue.
  Queue for_waits;
  std::mutex in_wait;
};

class Lanes {
 public:
  std::shared_ptr<Lane> of(const Place& place) {
    constexpr std::uintptr_t stream_per_thread = 2;
    const auto handle = reinterpret_cast<std::uintptr_t>(place->handle);
    const std::scoped_lock lock(mutex_);
    auto& lane = lanes_[{place->device, handle,
                         handle == stream_per_thread ? std::this_thread::get_id() : std::thread::id()}];
    if (!lane) lane = std::make_shared<Lane>(place);
    return lane;
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    lanes_.clear();
  }

 private:
  std::mutex mutex_;
  std::map<std::tuple<int, std::uintptr_t, std::thread::id>, std::shared_ptr<Lane>> lanes_;
};

/// Never destroyed, since CUDA may shut down first.
Lanes& lanes() {
  static Lanes& all = *new Lanes;
  return all;
}

bool is_same(const Operand& a, const Operand& b) {
  return a.data == b.data && a.first == b.first && a.is_packed() && b.is_packed();
}

}  // namespace

Queue new_queue(const Place& place) {
  return place ? Queue::cuda(place->handle, place->device) : Queue::cpu(1);
}

void release_queues() { lanes().clear(); }

Slot Scratch::add(Entry entry, Index rows, Index columns, Index copies) {
  const Slot slot{entry, rows, columns, copies, member_bytes_, slots_++};
  member_bytes_ += bytes_of(entry) * rows * columns * copies;
  return slot;
}

void Share::copy(const Operand& from, const Operand& to, const Changes& changes,
                 const Inspection& of_from) const {
  if (to.entries() == 0) return;
  const bool is_whole = changes.region.covers(to);
  if (is_whole && !changes.alters_values() && is_same(from, to)) return inspect(from, of_from);
  const bool turns = !from.is_column_major() && from.transposed().is_column_major() && to.is_column_major() &&
                     from.data != to.data && from.entry != Entry::Int32;
  if (turns && is_whole && to.rows > most_short_rows) {
    with_scalar_of(to, [&]<class T> {
      transpose(queue, changes.conjugates ? Op::ConjTrans : Op::Trans, from.transposed().matrices<T>(),
                to.matrices<T>());
    });
  } else if (place) {
    return cuda::copy(*place, from, to, changes, of_from);
  } else if (turns && !is_whole && !changes.keeps_rest) {
    copy(from, to, {.conjugates = changes.conjugates});
    copy(to, to, {.region = changes.region});
  } else {
    cpu::copy(from, to, changes);
  }
  // By now it is in the cache.
  inspect(from, of_from);
}

void Share::inspect(const Operand& a, const Inspection& inspection) const {
  if (a.entries() == 0 || inspection.flag == nullptr) return;
  if (place) {
    cuda::inspect(*place, a, inspection);
  } else if (cpu::has_bad_entry(a, inspection.region)) {
    std::atomic_ref(*inspection.flag).store(1, std::memory_order_relaxed);
  }
}

void run_on_cpu(Index count, Index member_bytes, bool may_split, const Scratch& scratch, const Work& work) {
  const Place place;
  const int threads = cpu_queue(false).processors();
  const Index size = members_in_share(count, std::max<Index>(member_bytes, 1), threads);
  const Index shares = count / size;
  constexpr Index worth_threads = 64 << 10;
  if (!may_split || shares < threads || count * member_bytes < worth_threads) {
    const Queue& queue = cpu_queue(false);
    Buffer<std::byte> memory(queue, scratch.bytes(count));
    work({place, queue, 0, count, memory.data()});
    return;
  }
  // The last share takes the remainder: a short one would get other kernels, and so other bits.
  const Index last_size = size + count % size;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  try {
    const Queue& queue = cpu_queue(true);
    Buffer<std::byte> memory(queue, scratch.bytes(last_size));
    const auto start_of = [&](Index worker) { return shares * worker / omp_get_num_threads(); };
    for (Index share = start_of(omp_get_thread_num()); share < start_of(omp_get_thread_num() + 1); ++share)
      work({place, queue, share * size, share == shares - 1 ? last_size : size, memory.data()});
  } catch (...) {
#pragma omp critical(basalt_python_failure)
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

void run_on_gpu(const Place& place, Index count, std::byte* scratch, const Work& work) {
  const std::shared_ptr<Lane> lane = lanes().of(place);
  const std::scoped_lock lock(lane->in_use);
  work({place, lane->queue, 0, count, scratch});
}

void await_gpu(const Place& place) {
  const std::shared_ptr<Lane> lane = lanes().of(place);
  const std::scoped_lock lock(lane->in_wait);
  lane->for_waits.sync();
}

}  // namespace basalt::python
