// A checked call, as a back end receives it. The scalar type is erased: `problem.precision` names it.
#pragma once

#include <basalt/variants.hpp>
#include <basalt/views.hpp>

#include <complex>
#include <cstddef>

#include "core/portable.hpp"
#include "core/routines.hpp"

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
        layout_(batch.layout) {
    if (batch.offset != 0) *this = shifted(batch.offset, sizeof(T));
  }

  [[nodiscard]] Members shifted(Index elements, std::size_t element_bytes) const {
    Members moved = *this;
    if (layout_ == Layout::Pointers) {
      moved.offset_ += elements;
    } else if (base_ != nullptr) {
      moved.base_ = static_cast<const std::byte*>(base_) +
                    static_cast<std::ptrdiff_t>(static_cast<std::size_t>(elements) * element_bytes);
    }
    return moved;
  }

  /// The batch without the members before `first`.
  [[nodiscard]] Members from_member(Index first, std::size_t element_bytes) const {
    if (layout_ == Layout::Strided) return shifted(first * stride_, element_bytes);
    Members later = *this;
    later.base_ = static_cast<const void* const*>(base_) + first;
    return later;
  }

  /// Where a member begins. Kernels write only through the arrays that their routine declares as outputs.
  template <class T>
  [[nodiscard]] BASALT_INLINE T* at(Index member) const {
    T* first = layout_ == Layout::Pointers ? static_cast<T* const*>(base_)[member] + offset_
                                           : const_cast<T*>(static_cast<const T*>(base_)) + member * stride_;
    BASALT_ASSUME_GLOBAL(first);
    return first;
  }

  /// The first member, or the array of pointers.
  [[nodiscard]] BASALT_INLINE const void* base() const { return base_; }
  [[nodiscard]] BASALT_INLINE Index stride() const { return stride_; }
  /// Elements to add to each pointer of the array. A strided batch has none.
  [[nodiscard]] BASALT_INLINE Index offset() const { return offset_; }
  [[nodiscard]] BASALT_INLINE Layout layout() const { return layout_; }

 private:
  const void* base_ = nullptr;
  Index stride_ = 0;
  Index offset_ = 0;
  Layout layout_ = Layout::Strided;
};

/// Band LU, or band Cholesky, which has no pivots. m, n and count are at least 1; so is nrhs, except in gbtrf
/// and pbtrf, where it is 0.
struct BandCall {
  Problem problem;
  Members ab;
  Index ldab = 0;
  Members pivots;
  Members b;
  Index ldb = 0;
  /// May be null in gbtrs and pbtrs.
  Info* info = nullptr;
  /// Only band LU takes others than 1, and for B only if it has one column.
  struct {
    Index ab = 1;
    Index pivots = 1;
    Index b = 1;
  } increments{};
};

/// A matrix of a BlasCall. Entry (i, j) of a member is at `i * row_step + j * column_step`, so a transposed
/// matrix has its steps exchanged. A matrix has one step of 1. A vector's step along it may be anything.
struct Operand {
  Members members;
  Index row_step = 0;
  Index column_step = 0;
  /// Whether entries are conjugated as they are read. Never in C, nor with a real type.
  bool conjugate = false;

  [[nodiscard]] BASALT_INLINE Operand transposed() const {
    return {members, column_step, row_step, conjugate};
  }
  /// `op` of a matrix as it is stored.
  [[nodiscard]] BASALT_INLINE Operand after(Op op) const {
    Operand view = op == Op::NoTrans ? *this : transposed();
    view.conjugate = op == Op::ConjTrans;
    return view;
  }
};

/// Long tridiagonal systems take three passes: each segment is reduced to two equations, these are solved,
/// and each segment is finished.
enum class Pass : char { Whole, Reduce, Join, Finish };

/// gtsv. Each diagonal is one column. n and count are at least 1. Without right-hand sides, B is the
/// diagonal.
struct TridiagonalCall {
  Problem problem{};
  Operand lower{};
  Operand diagonal{};
  Operand upper{};
  Operand b{};
  Info* info = nullptr;
  // These are for the back end to set.
  Pass pass = Pass::Whole;
  void* workspace = nullptr;
};

/// A Coefficient of any type. Kernels read it with `scalar_of`.
class Scalars {
 public:
  /// 0 for every member.
  Scalars() = default;

  template <class T>
  explicit Scalars(const Coefficient<T>& given)
      : re_(std::real(given.value)),
        im_(std::imag(given.value)),
        members_(given.members),
        is_per_member_(given.is_per_member),
        is_real_(std::floating_point<T>) {}

  [[nodiscard]] BASALT_INLINE bool is_per_member() const { return is_per_member_; }
  /// Whether the array holds real numbers, as it does in herk.
  [[nodiscard]] BASALT_INLINE bool is_real() const { return is_real_; }
  [[nodiscard]] BASALT_INLINE const void* members() const { return members_; }
  [[nodiscard]] BASALT_INLINE double re() const { return re_; }
  [[nodiscard]] BASALT_INLINE double im() const { return im_; }
  /// Whether this is one value, and that one.
  [[nodiscard]] BASALT_INLINE bool is(double value) const {
    return !is_per_member_ && re_ == value && im_ == 0;
  }

 private:
  double re_ = 0;
  double im_ = 0;
  const void* members_ = nullptr;
  bool is_per_member_ = false;
  bool is_real_ = true;
};

/// Every BLAS routine, in the normal form that Problem describes. m, n and count are at least 1, and m, n and
/// k are below 2^31.
///
///   gemm, gemv   C = alpha A B + beta C
///   geru, gerc   the same, with beta = 1
///   symm, hemm   the same, with A given by the triangle `uplo`
///   syrk, herk   the same in the triangle `uplo` of C, with B the transpose of A, conjugated in herk
///   trmm, trsm   C = alpha A C or alpha inverse(A) C, with A triangular; B is C and beta is 0
///   the others   C = A, with no B, alpha or beta; in place, A is the transposed view of C
///
/// A product with k = 0, or with one alpha that is 0, goes to the variant "general" alone. It then has both,
/// and no A or B.
struct BlasCall {
  Problem problem{};
  Operand a{};
  Operand b{};
  Operand c{};
  Scalars alpha{};
  Scalars beta{};
};

}  // namespace basalt
