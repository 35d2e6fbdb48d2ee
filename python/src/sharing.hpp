// Makes all the right-hand sides that share a matrix the columns of one.
#pragma once

#include <algorithm>
#include <numeric>

#include "array.hpp"
#include "place.hpp"

namespace basalt::python {

class Sharing {
 public:
  /// `distinct` is `batch`, with 1 for the dimensions along which the matrix is shared.
  Sharing(const Shape& batch, const Shape& distinct)
      : batch_(batch), order_(batch.size()), copies_(product(batch) / std::max<Index>(product(distinct), 1)) {
    std::ranges::iota(order_, 0U);
    std::ranges::stable_partition(order_, [&](std::size_t d) { return distinct[d] == batch[d]; });
  }

  /// Members of the batch to each matrix.
  [[nodiscard]] Index copies() const { return copies_; }
  /// Those that share a matrix come one after another.
  [[nodiscard]] Operand members_of(const Array& array) const { return array.over(batch_, order_); }

  /// Packed members, with those of each matrix as one.
  [[nodiscard]] Operand side_by_side(const Operand& a) const {
    return Operand::packed(a.data, a.entry, a.rows, a.columns * copies_, a.count / copies_);
  }

  /// Gives each matrix's info to all its members.
  void hand_out(const Share& share, Operand info, const Operand& outcomes) const {
    info.count *= copies_;
    info.leading.append(copies_, 0);
    share.copy(info, share(outcomes, copies_));
  }

 private:
  Shape batch_;
  std::vector<std::size_t> order_;
  Index copies_;
};

}  // namespace basalt::python
