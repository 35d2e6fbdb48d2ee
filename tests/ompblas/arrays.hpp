#pragma once

#include <complex>
#include <memory>
#include <random>
#include <type_traits>
#include <vector>

#include "caller.hpp"

namespace caller {

/// A copy on the default device, which must still be the default when it is freed.
template <class T>
std::shared_ptr<T> to_device(const std::vector<T>& host) {
  const std::shared_ptr<T> memory(static_cast<T*>(allocate(host.size() * sizeof(T))), release);
  upload(host.data(), static_cast<void*>(memory.get()), host.size() * sizeof(T));
  return memory;
}

/// Members of small whole numbers, with which every sum is exact. A test works out the result on the host's
/// copy.
template <class T>
class Arrays {
 public:
  Arrays(int size, int count, std::minstd_rand& random)
      : size_(size), host_(static_cast<std::size_t>(size) * count) {
    std::uniform_int_distribution<int> small(-4, 4);
    for (T& value : host_) {
      value = static_cast<float>(small(random));
      if constexpr (!std::is_floating_point_v<T>) value.imag(static_cast<float>(small(random)));
    }
    device_ = to_device(host_);
    // In reverse, so that no stride would do.
    std::vector<T*> addresses(count);
    for (int member = 0; member < count; ++member) addresses[member] = device_.get() + start_of(member);
    addresses_ = to_device(addresses);
  }

  T& operator()(int member, int index) { return host_.at(start_of(member) + index); }
  [[nodiscard]] T* first() const { return device_.get() + start_of(0); }
  [[nodiscard]] T* const* all() const { return addresses_.get(); }

  /// Sends the host's copy to the device again.
  void upload_again() { upload(host_.data(), device_.get(), host_.size() * sizeof(T)); }

  /// Whether the device has what the host has, in the gaps too.
  [[nodiscard]] bool agrees() const {
    std::vector<T> found(host_.size());
    download(device_.get(), found.data(), found.size() * sizeof(T));
    return found == host_;
  }

 private:
  [[nodiscard]] std::size_t start_of(int member) const {
    return host_.size() - std::size_t{size_} * (member + 1);
  }

  unsigned size_;
  std::vector<T> host_;
  std::shared_ptr<T> device_;
  std::shared_ptr<T*> addresses_;
};

}  // namespace caller
