// Rows of one tridiagonal system a lane, between the caller's arrays and packs.
#pragma once

#include "cpu/simd/lane_arrays.hpp"
#include "kernels/tridiagonal.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// One vector a lane, with any step between its entries.
template <class T>
class LaneVectors {
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr int parts = parts_of<T>;

 public:
  template <class Address>
  BASALT_INLINE LaneVectors(Index step, const Address& address_of) : step_(step) {
    for (int lane = 0; lane < lanes; ++lane) {
      vectors_[lane] = address_of(lane);
      are_neighbours_ &= lane == 0 || vectors_[lane] == vectors_[lane - 1] + 1;
    }
  }

  /// `to` needs room for whole squares.
  [[gnu::noinline]] void gather(Index length, V* to) const {
    if (step_ == 1) return arrays().gather(0, length * parts, as_reals(to));
    for (Index i = 0; i < length; ++i) {
      if (are_neighbours_) {
        to[i] = load_pack(vectors_[0] + i * step_, AllLanes());
      } else {
        for (int lane = 0; lane < lanes; ++lane) set_lane(to[i], lane, vectors_[lane][i * step_]);
      }
    }
  }

  [[gnu::noinline]] void scatter(const V* from, Index length) const {
    if (step_ == 1) return arrays().scatter(as_reals(from), 0, length * parts);
    for (Index i = 0; i < length; ++i) {
      if (are_neighbours_) {
        store_pack(from[i], vectors_[0] + i * step_, AllLanes());
      } else {
        for (int lane = 0; lane < lanes; ++lane) vectors_[lane][i * step_] = entry_of(from + i, lane);
      }
    }
  }

 private:
  [[nodiscard]] BASALT_INLINE LaneArrays<LaneOf<T>> arrays() const {
    return {lanes, [&](Index lane) { return vectors_[lane]; }};
  }

  std::array<T*, static_cast<std::size_t>(lanes)> vectors_;
  Index step_;
  bool are_neighbours_ = true;
};

/// Rows in scratch, with an array for each of their four fields.
template <class T>
class StagedRows {
  using V = PackOf<T>;

 public:
  /// The packs that so many rows take.
  static constexpr Index room(Index rows) { return 4 * pitch(rows); }

  StagedRows() = default;
  BASALT_INLINE StagedRows(V* scratch, Index rows) : scratch_(scratch), pitch_(pitch(rows)) {}

  [[nodiscard]] BASALT_INLINE V* array(int field) const { return scratch_ + field * pitch_; }

  BASALT_INLINE TridiagonalRow<V> operator[](Index i) const {
    return {array(0)[i], array(1)[i], array(2)[i], array(3)[i]};
  }
  BASALT_INLINE void set(Index i, const TridiagonalRow<V>& row) const {
    BASALT_UNROLL
    for (int field = 0; field < 4; ++field) array(field)[i] = row[field];
  }

 private:
  /// With room for a last whole square. An odd number keeps a row's fields out of one set of the cache.
  static constexpr Index pitch(Index rows) { return (rows + lanes_of<T> + 2) | 3; }

  V* scratch_;
  Index pitch_;
};

/// The steps of the arrays of a TridiagonalSystem.
inline std::array<Index, 4> steps_of(const TridiagonalCall& call) {
  return {call.lower.row_step, call.diagonal.row_step, call.upper.row_step, call.b.row_step};
}

}  // namespace BASALT_TARGET
}  // namespace basalt
