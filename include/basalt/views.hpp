// Views of batches. They own nothing and are checked by the routine that receives them.
#pragma once

#include <basalt/types.hpp>

#include <type_traits>

namespace basalt {

enum class Layout : char { Strided, Pointers };

/// Where each member of a batch begins. Made by `strided`, `pointers` or `single`.
template <class T>
struct Batch {
  Layout layout = Layout::Strided;
  T* first = nullptr;
  Index stride = 0;
  T* const* addresses = nullptr;
  Index count = 0;
  /// Elements by which every member begins later.
  Index offset = 0;

  [[nodiscard]] Batch shifted(Index elements) const {
    return {layout, first, stride, addresses, count, offset + elements};
  }

  operator Batch<const T>() const { return {layout, first, stride, addresses, count, offset}; }
};

/// Member i begins at `first + i * stride`.
template <class T>
Batch<T> strided(T* first, Index stride, Index count) {
  return {.layout = Layout::Strided, .first = first, .stride = stride, .count = count};
}

/// Member i begins at `addresses[i]`. The array lies on the same device as the members.
template <class T>
Batch<T> pointers(T* const* addresses, Index count) {
  return {.layout = Layout::Pointers, .addresses = addresses, .count = count};
}

/// A batch of one member.
template <class T>
Batch<T> single(T* member) {
  return strided(member, 0, 1);
}

/// Entry i of a member is at `i * increment`. As in BLAS, a negative increment puts the last entry first.
template <class T>
struct VectorBatch {
  Batch<T> members;
  Index size = 0;
  Index increment = 1;

  /// Members that lie back to back.
  static VectorBatch packed(T* data, Index size, Index count) { return {strided(data, size, count), size}; }

  /// Entry i of member k is at `k + i * count`.
  static VectorBatch interleaved(T* data, Index size, Index count) {
    return {strided(data, 1, count), size, count > 0 ? count : 1};
  }

  operator VectorBatch<const T>() const { return {members, size, increment}; }
};

/// Column-major matrices: entry (i, j) of a member is at `i + j * ld`.
template <class T>
struct MatrixBatch {
  Batch<T> members;
  Index rows = 0;
  Index columns = 0;
  Index ld = 0;

  /// Members that lie back to back, with no padding.
  static MatrixBatch packed(T* data, Index rows, Index columns, Index count) {
    return {strided(data, rows * columns, count), rows, columns, rows > 0 ? rows : 1};
  }

  operator MatrixBatch<const T>() const { return {members, rows, columns, ld}; }
};

/// The least leading dimension of a band matrix: its diagonals, below kl rows for the fill-in of pivoting.
constexpr Index band_rows(Index kl, Index ku) { return 2 * kl + ku + 1; }

/// Where entry (i, j) lies in a band matrix's array, counting from 0.
constexpr Index band_offset(Index i, Index j, Index kl, Index ku, Index ld) {
  return kl + ku + i - j + j * ld;
}

/// Band matrices with kl subdiagonals and ku superdiagonals, in the storage of LAPACK's gbtrf.
template <class T>
struct BandBatch {
  Batch<T> members;
  Index rows = 0;
  Index columns = 0;
  Index kl = 0;
  Index ku = 0;
  Index ld = 0;
  /// Entry (i, j) of a member is at `band_offset(i, j, kl, ku, ld) * increment`.
  Index increment = 1;

  /// Square members that lie back to back, with no padding.
  static BandBatch packed(T* data, Index n, Index kl, Index ku, Index count) {
    return {strided(data, band_rows(kl, ku) * n, count), n, n, kl, ku, band_rows(kl, ku)};
  }

  /// Square members with no padding, and entry e of member k's array at `k + e * count`.
  static BandBatch interleaved(T* data, Index n, Index kl, Index ku, Index count) {
    return {strided(data, 1, count), n, n, kl, ku, band_rows(kl, ku), count > 0 ? count : 1};
  }

  operator BandBatch<const T>() const { return {members, rows, columns, kl, ku, ld, increment}; }
};

/// One triangle of Hermitian band matrices with kd diagonals on each side, in the storage of LAPACK's pbtrf:
/// entry (i, j) is at `i - j + j * ld` in a lower triangle, and at `kd + i - j + j * ld` in an upper one.
template <class T>
struct HermitianBandBatch {
  Batch<T> members;
  Index order = 0;
  Index kd = 0;
  Index ld = 0;

  /// Members that lie back to back, with no padding.
  static HermitianBandBatch packed(T* data, Index n, Index kd, Index count) {
    return {strided(data, (kd + 1) * n, count), n, kd, kd + 1};
  }

  operator HermitianBandBatch<const T>() const { return {members, order, kd, ld}; }
};

/// Tridiagonal matrices of order `diagonal.size`. As in LAPACK, `lower` begins with entry (1, 0) and `upper`
/// with entry (0, 1).
template <class T>
struct TridiagonalBatch {
  VectorBatch<T> lower;
  VectorBatch<T> diagonal;
  VectorBatch<T> upper;
};

/// A scalar such as alpha: one value for the whole batch, or one for each member. Made from a number or by
/// `per_member`.
template <class T>
struct Coefficient {
  T value{};
  const T* members = nullptr;
  bool is_per_member = false;

  Coefficient() = default;
  template <std::convertible_to<T> Number>
  Coefficient(Number number) : value(static_cast<T>(number)) {}
};

/// Member i takes `values[i]`. The array lies on the queue's device.
template <class T>
Coefficient<T> per_member(const T* values) {
  Coefficient<T> coefficient;
  coefficient.members = values;
  coefficient.is_per_member = true;
  return coefficient;
}

/// A Coefficient whose scalar type follows from the call's other arguments.
template <Scalar T>
using CoefficientOf = std::type_identity_t<Coefficient<T>>;

/// A read-only view, whose scalar type follows from the call's other arguments.
template <template <class> class View, Scalar T>
using Input = std::type_identity_t<View<const T>>;

}  // namespace basalt
