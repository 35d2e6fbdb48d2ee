#include "tile/runtime/bout.hpp"

#include <utility>

namespace basalt::tile {
namespace {

constexpr Index most_pending = 20'000;
constexpr Index room_again = most_pending * 9 / 10;

}  // namespace

void Bout::await_room() {
  std::unique_lock lock(mutex_);
  if (pending_ >= most_pending) has_drained_.wait(lock, [&] { return pending_ <= room_again; });
}

Index Bout::admit() {
  const std::scoped_lock lock(mutex_);
  ++pending_;
  return admitted_++;
}

void Bout::retire(Index number, const std::exception_ptr& thrown) {
  const std::scoped_lock lock(mutex_);
  if (thrown && (!failure_ || number < failed_number_)) {
    failure_ = thrown;
    failed_number_ = number;
  }
  --pending_;
  if (pending_ == 0 || pending_ == room_again) has_drained_.notify_all();
}

void Bout::await_tasks() {
  std::unique_lock lock(mutex_);
  has_drained_.wait(lock, [&] { return pending_ == 0; });
}

bool Bout::has_tasks() {
  const std::scoped_lock lock(mutex_);
  return pending_ > 0;
}

std::exception_ptr Bout::take_failure() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(failure_, nullptr);
}

}  // namespace basalt::tile
