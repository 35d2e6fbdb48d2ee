// Moves the bands, pivots and right-hand sides of a group of members into packs, and back.
#pragma once

#include <cstring>

#include "cpu/band/sweeps.hpp"
#include "cpu/simd/lane_arrays.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// Some columns of the bands. They move a square at a time between the steps, where the transposes fill the
/// wait for each pivot. Without padding, squares run across the ends of columns.
template <class T>
class BandStage {
  using Real = LaneOf<T>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr int parts = parts_of<T>;
  static constexpr Index columns_ahead = 8;

 public:
  BASALT_INLINE BandStage(const BandCall& call, const LaneArrays<Real>& bands, Steps columns,
                          PackOf<T>* scratch)
      : shape_(call.problem),
        bands_(&bands),
        diagonal_(call.problem.kl + call.problem.ku),
        height_(band_rows(call.problem.kl, call.problem.ku) * parts),
        padding_(call.ldab * parts - height_),
        origin_(as_reals(scratch) - columns.first * height_),
        end_(columns.end * height_),
        squares_end_(padding_ == 0 ? end_ : 0),
        adjoining_{diagonal_, padding_ == 0 ? shape_.m - call.problem.kl : 0},
        loaded_(columns.first * height_),
        next_load_(columns.first),
        next_store_(columns.first),
        stored_(loaded_),
        finished_(loaded_) {}

  [[nodiscard]] BASALT_INLINE MatrixView<PackOf<T>> view() const {
    return {reinterpret_cast<PackOf<T>*>(origin_) + diagonal_, height_ / parts - 1};
  }

  /// The columns from `first` on have nothing yet in their fill-in rows.
  BASALT_INLINE void skip_fill_in(Index first) { first_without_fill_in_ = first; }

  /// Makes sure of the columns before `end`.
  BASALT_INLINE void load_until(Index end) {
    const Index needed = end * height_;
    if (needed + lanes > squares_end_) return load_carefully(std::min(needed, end_));
    if (loaded_ < needed) loaded_ = bands_->gather_squares(loaded_, needed, origin_);
  }

  /// Declares the next column done, and stores whole squares of what is done. Corners are left out.
  BASALT_INLINE void store_column() {
    const Index j = next_store_++;
    if (j < adjoining_.first || j >= adjoining_.end) return begin_run(j);
    finished_ += height_;
    if (stored_ + lanes <= finished_) stored_ = bands_->scatter_squares(origin_, stored_, finished_);
  }

  BASALT_INLINE void flush() {
    if (stored_ < finished_) bands_->scatter(origin_ + stored_, stored_ + skipped_, finished_ - stored_);
  }

 private:
  /// Column by column, as padding and the end of the array require.
  [[gnu::noinline]] void load_carefully(Index needed) {
    while (loaded_ < needed) {
      const Index length = padding_ == 0 ? end_ - loaded_ : height_;
      const Index skipped =
          padding_ != 0 && next_load_ >= first_without_fill_in_ ? (shape_.reach - shape_.upper) * parts : 0;
      if (padding_ != 0) bands_->request((next_load_ + columns_ahead) * (height_ + padding_), height_);
      bands_->gather(loaded_ + skipped + next_load_++ * padding_, length - skipped,
                     origin_ + loaded_ + skipped);
      loaded_ += length;
    }
  }

  [[gnu::noinline]] void begin_run(Index j) {
    flush();
    const Index diagonal = j * height_ + diagonal_ * parts;
    stored_ = diagonal - shape_.above(j) * parts;
    finished_ = diagonal + (shape_.below(j) + 1) * parts;
    skipped_ = j * padding_;
  }

  BandShape<> shape_;
  const LaneArrays<Real>* bands_;
  Index diagonal_;
  // Lengths and positions count reals, in a band without padding.
  Index height_;
  Index padding_;
  Pack<Real>* origin_;
  Index end_;
  Index squares_end_;
  /// Whole columns that directly follow a whole column's end.
  Steps adjoining_;
  Index loaded_;
  Index next_load_;
  Index next_store_;
  Index stored_;
  Index finished_;
  /// The padding that precedes `stored_`.
  Index skipped_ = 0;
  Index first_without_fill_in_ = std::numeric_limits<Index>::max();
};

/// The pivots of a group, which packs hold as offsets from the diagonal.
template <class Real>
class LanePivots {
  static constexpr int lanes = lanes_of<Real>;
  using Raw = typename Pack<Real>::Raw;
  using Rows = typename RawVector<Pivot, lanes>::Type;
  using Wrapping = typename RawVector<std::uint32_t, lanes>::Type;

 public:
  LanePivots(const Members& pivots, Index first_member, Index count) {
    for (int lane = 0; lane < lanes; ++lane)
      arrays_[lane] = pivots.at<Pivot>(first_member + std::min<Index>(lane, count - 1));
  }

  /// `offsets` needs room for whole squares.
  [[gnu::noinline]] void gather(Steps steps, Pack<Real>* offsets) const {
    for_each_square(steps, [&](Index j, Wrapping diagonal, auto count) BASALT_INLINE_LAMBDA {
      move_transposed<Real>(
          [&](int lane) BASALT_INLINE_LAMBDA {
            Wrapping rows{};
            std::memcpy(&rows, arrays_[lane] + j, count * sizeof(Pivot));
            return Pack<Real>::from_raw(
                __builtin_convertvector(__builtin_convertvector(rows - diagonal, Rows), Raw));
          },
          [&](int i, Pack<Real> pack) BASALT_INLINE_LAMBDA { offsets[j - steps.first + i] = pack; });
    });
  }

  [[gnu::noinline]] void scatter(const Pack<Real>* offsets, Steps steps) const {
    for_each_square(steps, [&](Index j, Wrapping diagonal, auto count) BASALT_INLINE_LAMBDA {
      move_transposed<Real>(
          [&](int i)
              BASALT_INLINE_LAMBDA { return i < count ? offsets[j - steps.first + i] : Pack<Real>(0); },
          [&](int lane, Pack<Real> pack) BASALT_INLINE_LAMBDA {
            const Wrapping rows =
                __builtin_convertvector(__builtin_convertvector(pack.raw(), Rows), Wrapping) + diagonal;
            std::memcpy(arrays_[lane] + j, &rows, count * sizeof(Pivot));
          });
    });
  }

 private:
  /// Calls `move(j, rows of the diagonal from 1, count)`. The last square overlaps the one before, if it can.
  template <class Move>
  static BASALT_INLINE void for_each_square(Steps steps, const Move& move) {
    const auto diagonal_at = [](Index j) BASALT_INLINE_LAMBDA {
      const Raw numbers = Pack<Real>::lane_numbers().raw();
      return __builtin_convertvector(numbers, Wrapping) + static_cast<std::uint32_t>(j + 1);
    };
    if (steps.end - steps.first < lanes) {
      move(steps.first, diagonal_at(steps.first), static_cast<int>(steps.end - steps.first));
      return;
    }
    for (Index next = steps.first; next < steps.end; next += lanes) {
      const Index j = std::min(next, steps.end - lanes);
      move(j, diagonal_at(j), Fixed<lanes>());
    }
  }

  std::array<Pivot*, static_cast<std::size_t>(lanes)> arrays_;
};

/// Brings `rows` of one right-hand side a lane to `x`, conjugated if `op` asks for that.
template <class T>
BASALT_INLINE void gather_rows(const LaneArrays<LaneOf<T>>& b, Index at, Steps rows, Op op, PackOf<T>* x) {
  b.gather((at + rows.first) * parts_of<T>, (rows.end - rows.first) * parts_of<T>, as_reals(x));
  conjugate_for(op, x, rows.end - rows.first);
}

template <class T>
BASALT_INLINE void scatter_rows(PackOf<T>* x, const LaneArrays<LaneOf<T>>& b, Index at, Steps rows, Op op) {
  conjugate_for(op, x, rows.end - rows.first);
  b.scatter(as_reals(x), (at + rows.first) * parts_of<T>, (rows.end - rows.first) * parts_of<T>);
}

}  // namespace BASALT_TARGET
}  // namespace basalt
