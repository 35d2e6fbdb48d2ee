#pragma once

#include <exception>
#include <mutex>

namespace basalt {

/// Carries an exception out of a parallel region, where it would end the process.
class FirstException {
 public:
  template <class Function>
  void catch_from(const Function& function) noexcept {
    try {
      function();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!caught_) caught_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (caught_) std::rethrow_exception(caught_);
  }

 private:
  std::mutex mutex_;
  std::exception_ptr caught_;
};

}  // namespace basalt
