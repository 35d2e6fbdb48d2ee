// The part of a band that blocked LU is working on, as *strips*: as many columns as there are lanes, with a
// pack for each row. Row swaps are then moves of whole packs, and the update is a product of aligned
// matrices.
#pragma once

#include "cpu/simd/moves.hpp"
#include "cpu/simd/sizes.hpp"
#include "kernels/band_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The sizes of blocked LU's scratch.
template <class T>
struct BlockSizes {
  static constexpr int lanes = lanes_of<T>;
  /// Rows that the update keeps in registers, for each of two strips.
  static constexpr int rows_together = vector_registers / 4 / parts_of<T>;
  static constexpr int unit = std::max(lanes, rows_together);

  /// The columns and rows of a panel.
  int width;
  int height;
  /// The rows that a strip has above its first column's diagonal, and in all.
  Index headroom;
  Index strip_rows;
  Index strips;

  BlockSizes(const BandShape<>& shape, int block)
      : width(round_up(block, unit)),
        height(round_up(width + static_cast<int>(std::min(shape.lower, shape.m)), unit)),
        headroom(shape.reach + width),
        strip_rows((headroom + height + Index{2} * lanes) | 1),
        strips(divide_up(shape.reach + width, lanes)) {}
};

/// A ring of strips. Rows that the band or the matrix lacks are zero.
template <class T>
class Strips {
  using Real = LaneOf<T>;
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr int parts = parts_of<T>;

 public:
  Strips(const BandShape<>& shape, const BlockSizes<T>& sizes, MatrixView<T> a, V* scratch)
      : shape_(shape), sizes_(sizes), a_(a), ring_(scratch) {}

  /// The strip whose first column is `j`, indexed by the matrix's rows.
  [[nodiscard]] BASALT_INLINE V* at(Index j) const {
    Index slot = oldest_slot_ + static_cast<Index>(static_cast<std::size_t>(j - oldest_) / lanes);
    if (slot >= sizes_.strips) slot -= sizes_.strips;
    return ring_ + slot * sizes_.strip_rows + sizes_.headroom - j;
  }

  /// Makes sure of the columns before `end`.
  void load_until(Index end) {
    for (; loaded_ < end; loaded_ += lanes) load(loaded_);
  }

  /// Drops the oldest strip, after storing its rows before `end_row`.
  void retire(Index end_row) {
    const Index j = oldest_;
    const Index first_row = j - std::min(shape_.reach, j);
    const Pack<Real>* strip = as_reals(at(j));
    const auto columns = static_cast<int>(std::clamp<Index>(shape_.n - j, 0, lanes));
    const Index end = std::min(end_row, shape_.m) * parts;
    for (Index row = first_row * parts; row < end; row += lanes) {
      const auto top = static_cast<int>((j - shape_.reach) * parts - row);
      const auto bottom = static_cast<int>(end - row);
      const auto move = [&](const auto& range_of) BASALT_INLINE_LAMBDA {
        move_transposed<Real>([&](int i) BASALT_INLINE_LAMBDA { return strip[row + i]; },
                              [&, a = a_](int c, Pack<Real> pack) BASALT_INLINE_LAMBDA {
                                store_pack(pack, as_reals(a.column(j + c)) + row, range_of(c));
                              });
      };
      if (columns == lanes && top + (lanes - 1) * parts <= 0 && bottom >= lanes) {
        move([](int /*c*/) BASALT_INLINE_LAMBDA { return AllLanes(); });
      } else {
        move([&](int c)
                 BASALT_INLINE_LAMBDA { return LaneRange{top + c * parts, c < columns ? bottom : 0}; });
      }
    }
    oldest_ += lanes;
    oldest_slot_ = oldest_slot_ + 1 == sizes_.strips ? 0 : oldest_slot_ + 1;
  }

 private:
  void load(Index j) {
    Pack<Real>* strip = as_reals(at(j));
    const auto columns = static_cast<int>(std::clamp<Index>(shape_.n - j, 0, lanes));
    const Index first = std::max<Index>(j - shape_.upper, 0) * parts;
    const Index end = std::min(j + lanes + shape_.lower, shape_.m) * parts;
    const auto clear = [&](Index from, Index to) {
      for (Index row = from; row < to; ++row) strip[row] = Pack<Real>(0);
    };
    clear(std::max<Index>(j - sizes_.headroom, 0) * parts, first);
    Index row = first;
    for (; row < end; row += lanes) {
      const auto top = static_cast<int>((j - shape_.upper) * parts - row);
      const auto bottom = static_cast<int>((j + shape_.lower + 1) * parts - row);
      const auto limit = static_cast<int>(end - row);
      const auto move = [&](const auto& range_of) BASALT_INLINE_LAMBDA {
        move_transposed<Real>(
            [&](int c)
                BASALT_INLINE_LAMBDA { return load_pack(as_reals(a_.column(j + c)) + row, range_of(c)); },
            [&](int i, Pack<Real> pack) BASALT_INLINE_LAMBDA { strip[row + i] = pack; });
      };
      if (columns == lanes && top + (lanes - 1) * parts <= 0 && std::min(bottom, limit) >= lanes) {
        move([](int /*c*/) BASALT_INLINE_LAMBDA { return AllLanes(); });
      } else {
        move([&](int c) BASALT_INLINE_LAMBDA {
          return LaneRange{top + c * parts, c < columns ? std::min(bottom + c * parts, limit) : 0};
        });
      }
    }
    clear(row, (j + sizes_.height) * parts);
  }

  BandShape<> shape_;
  BlockSizes<T> sizes_;
  MatrixView<T> a_;
  V* ring_;
  /// The first column of the oldest strip, and its place in the ring.
  Index oldest_ = 0;
  Index oldest_slot_ = 0;
  Index loaded_ = 0;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
