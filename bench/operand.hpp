#pragma once

#include <basalt/buffer.hpp>
#include <basalt/types.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "rig.hpp"

namespace basalt::bench {

/// One array argument of a routine: a pool of distinct members on the host, and on the device a packed batch
/// that repeats them. Only a pool's worth of results has to be checked on the host.
class UntypedOperand {
 public:
  UntypedOperand(const Queue& queue, Index member_bytes, Index count, Index pool_size)
      : member_bytes_(member_bytes),
        inputs_(static_cast<std::size_t>(member_bytes * pool_size)),
        results_(static_cast<std::size_t>(member_bytes * std::min(count, pool_size))),
        pool_(queue, member_bytes * pool_size),
        batch_(queue, member_bytes * count) {}

  void upload_pool(const Queue& queue) { copy(queue, inputs_.data(), pool_.data(), pool_.size()); }
  void download_results(const Queue& queue) {
    copy(queue, batch_.data(), results_.data(), std::ssize(results_));
  }

  [[nodiscard]] Replicas replicas() {
    return {.batch = batch_.data(),
            .pool = pool_.data(),
            .member_bytes = member_bytes_,
            .count = batch_.size() / member_bytes_,
            .pool_size = pool_.size() / member_bytes_};
  }

 private:
  template <class T>
  friend class Operand;

  Index member_bytes_;
  std::vector<std::byte> inputs_;
  std::vector<std::byte> results_;
  Buffer<std::byte> pool_;
  Buffer<std::byte> batch_;
};

/// A typed view of an operand.
template <class T>
class Operand {
 public:
  explicit Operand(UntypedOperand& operand) : operand_(&operand) {}

  /// A member of the pool, on the host.
  [[nodiscard]] std::span<T> input(Index source) const { return at(operand_->inputs_.data(), source); }
  /// A member of the batch as it was downloaded.
  [[nodiscard]] std::span<const T> result(Index member) const {
    return at(operand_->results_.data(), member);
  }
  /// A member of the batch, on the device.
  [[nodiscard]] T* data(Index member = 0) const { return at(operand_->batch_.data(), member).data(); }

 private:
  [[nodiscard]] std::span<T> at(std::byte* first, Index member) const {
    const Index bytes = operand_->member_bytes_;
    return {reinterpret_cast<T*>(first + member * bytes), static_cast<std::size_t>(bytes) / sizeof(T)};
  }

  UntypedOperand* operand_;
};

}  // namespace basalt::bench
