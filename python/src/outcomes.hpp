// Where a call's work leaves what the host must learn of it.
#pragma once

#include <array>

#include "place.hpp"

namespace basalt::python {

/// On a GPU it is in memory that both sides reach, which saves an allocation, a launch to clear it and a
/// copy.
class Outcomes {
 public:
  struct Sheet {
    Flag of_a;
    Flag of_b;
    Flag of_info;
    /// Room for that of a small batch.
    std::array<Info, 61> info;
  };

  explicit Outcomes(const Place& place);
  Outcomes(const Outcomes&) = delete;
  Outcomes& operator=(const Outcomes&) = delete;
  ~Outcomes();

  [[nodiscard]] Sheet& sheet() const { return *sheet_; }
  /// Before work goes to a GPU.
  void expect_writes() { may_be_written_ = true; }
  /// Waits for a GPU's work, which must all be enqueued.
  void await();

 private:
  Place place_;
  Sheet own_{};
  Sheet* sheet_ = &own_;
  bool may_be_written_ = false;
};

}  // namespace basalt::python
