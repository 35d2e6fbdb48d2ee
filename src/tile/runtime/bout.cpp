#include "tile/runtime/bout.hpp"

#include <atomic>

#include "tile/runtime/platform.hpp"

namespace basalt::tile {
namespace {

constexpr Index anyone = 0;

/// Unlike a thread's id, it is never used again.
Index this_thread() {
  static std::atomic<Index> latest = anyone;
  thread_local const Index number = ++latest;
  return number;
}

}  // namespace

void Bout::await_room(Index most_pending) {
  std::unique_lock lock(mutex_);
  if (pending_ < most_pending) return;
  room_again_ = most_pending * 9 / 10;
  platform::await(has_drained_, lock, [&] { return pending_ <= room_again_; });
}

Ticket Bout::issue() {
  const std::scoped_lock lock(mutex_);
  return {issued_++, this_thread()};
}

void Bout::admit() {
  const std::scoped_lock lock(mutex_);
  ++pending_;
}

void Bout::retire(Ticket ticket, const std::exception_ptr& thrown) {
  std::unique_lock lock(mutex_);
  if (thrown) {
    for (const Index whom : {ticket.thread, anyone}) {
      auto& [number, failure] = earliest_failures_[whom];
      if (!failure || ticket.number < number) std::tie(number, failure) = std::pair(ticket.number, thrown);
    }
  }
  --pending_;
  if (pending_ == 0 || pending_ == room_again_) platform::notify(has_drained_, std::move(lock));
}

void Bout::await_tasks() {
  std::unique_lock lock(mutex_);
  platform::await(has_drained_, lock, [&] { return pending_ == 0; });
}

bool Bout::has_tasks() {
  const std::scoped_lock lock(mutex_);
  return pending_ > 0;
}

Thrown Bout::take_failure() {
  const std::scoped_lock lock(mutex_);
  const auto own = earliest_failures_.extract(this_thread());
  const auto any = earliest_failures_.extract(anyone);
  return own ? own.mapped() : any ? any.mapped() : Thrown{};
}

void Bout::forget_failures() {
  const std::scoped_lock lock(mutex_);
  earliest_failures_.clear();
}

}  // namespace basalt::tile
