#pragma once

#include "cpu/blas/tiles.hpp"
#include "cpu/simd/prefetch.hpp"
#include "cpu/simd/sizes.hpp"
#include "kernels/blas_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Has tiles fetch an operand of the next member: they visit a small matrix in an order that the processor
/// cannot foresee. Leaves out matrices that are large or mostly padding.
template <class T>
class NextMember {
 public:
  /// `terms` is the total depth of a member's tiles.
  NextMember(const Operand& operand, Index rows, Index columns, Index terms) : members_(operand.members) {
    constexpr Index most_entries = (Index{160} << 10) / sizeof(T);
    if (operand.row_step < 0 || operand.column_step < 0 || terms == 0) return;
    const Index span = (rows - 1) * operand.row_step + (columns - 1) * operand.column_step + 1;
    if (span > most_entries || span > 2 * rows * columns) return;
    pace_ = std::min(divide_up(span * Index{sizeof(T)}, terms), cache_line);
  }

  [[nodiscard]] BASALT_INLINE Fetch of(Index member) const {
    return {reinterpret_cast<const char*>(members_.at<const T>(member)), pace_};
  }

 private:
  Members members_;
  Index pace_ = 0;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
