#pragma once

#include <cstddef>

namespace basalt::cpu {

/// Memory for one call. The calling thread keeps it for its next call, unless it is large.
class Scratch {
 public:
  /// A page: threads' shares that are multiples of it share no cache line and no prefetch stream.
  static constexpr std::size_t alignment = 4096;

  explicit Scratch(std::size_t bytes) : data_(bytes == 0 ? nullptr : acquire(bytes)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (data_ != nullptr) trim();
  }

  /// Null if there is not enough memory, or if none was asked for.
  [[nodiscard]] std::byte* data() const { return data_; }

 private:
  static std::byte* acquire(std::size_t bytes);
  static void trim();

  std::byte* data_;
};

}  // namespace basalt::cpu
