#pragma once

#include "tile/cuts.hpp"
#include "tile/kernels/inner_tasks.hpp"
#include "tile/tiling.hpp"

namespace basalt::tile {

/// Whether some factors can be solved with. Inspections write to `info`, wherever their tiles are.
class Verdict {
 public:
  /// `fault` is a string literal with a {} for the info.
  Verdict(std::string_view routine, std::string_view fault, const Matrix<>& factors)
      : routine_(routine), fault_(fault), gate_(temporary(factors, 1, 1)) {}

  [[nodiscard]] const Matrix<Info>& info() const { return info_; }

  /// After the inspections: has the wait throw if they failed.
  void report() const { submit<Report>(info_, routine_, fault_, gate_); }

  /// After that: makes a solution NaN if they failed.
  void guard(const Matrix<>& solution) const {
    for_each_stored_block(
        solution, [&](Range rows, Range columns) { submit<Gate>(gate_, solution.block(rows, columns)); });
  }

 private:
  std::string_view routine_;
  std::string_view fault_;
  Matrix<Info> info_ = temporary<Info>(1, 1);
  Matrix<> gate_;
};

}  // namespace basalt::tile
