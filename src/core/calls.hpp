// A checked call, as a back end receives it. The scalar type is erased: `problem.precision` names it.
#pragma once

#include <basalt/variants.hpp>
#include <basalt/views.hpp>

#include "core/portable.hpp"

namespace basalt {

/// A Batch of any element type.
class Members {
 public:
  Members() = default;

  template <class T>
  explicit Members(const Batch<T>& batch)
      : base_(batch.layout == Layout::Strided ? static_cast<const void*>(batch.first)
                                              : static_cast<const void*>(batch.addresses)),
        stride_(batch.stride),
        layout_(batch.layout) {}

  /// Where a member begins. Kernels write only through the arrays that their routine declares as outputs.
  template <class T>
  [[nodiscard]] BASALT_INLINE T* at(Index member) const {
    T* first = layout_ == Layout::Pointers ? static_cast<T* const*>(base_)[member]
                                           : const_cast<T*>(static_cast<const T*>(base_)) + member * stride_;
    BASALT_ASSUME_GLOBAL(first);
    return first;
  }

  /// The first member, or the array of pointers.
  [[nodiscard]] const void* base() const { return base_; }
  [[nodiscard]] Index stride() const { return stride_; }
  [[nodiscard]] Layout layout() const { return layout_; }

 private:
  const void* base_ = nullptr;
  Index stride_ = 0;
  Layout layout_ = Layout::Strided;
};

/// gbtrf, gbtrs or gbsv. m, n and count are at least 1; so is nrhs, except in gbtrf, where it is 0.
struct BandCall {
  Problem problem;
  Members ab;
  Index ldab = 0;
  Members pivots;
  Members b;
  Index ldb = 0;
  /// May be null in gbtrs.
  Info* info = nullptr;
};

}  // namespace basalt
