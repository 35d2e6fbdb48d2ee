// One pass of a solve over L or U, a system a thread.
#pragma once

#include "gpu/band/group.hpp"
#include "kernels/band_window.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// `Width` bounds the triangle's off-diagonals.
template <class T, Triangle Part, bool Transposed, int Width>
class ThreadSweep {
 public:
  static constexpr StagedSizes staged_sizes(int block) {
    return {stages * block * height, is_lower ? stages * block : 0, stages * block};
  }

  BASALT_DEVICE ThreadSweep(const Group<T>& group, const BandShape<int>& shape, bool conjugate)
      : group_(group), shape_(shape), conjugate_(conjugate) {}

  /// Returns what is wrong with this lane's factors, as gbtrs's info.
  BASALT_DEVICE Info run() {
    // Columns outside the matrix are zero and fill or drain the window.
    const int begin = is_lower ? -round_up(Width, strip) : 0;
    const int end = round_up(shape_.n + (is_lower || Transposed ? 0 : Width), strip);
    const int strips = (end - begin) / strip;
    const int per_block = group_.block / strip;
    const auto column_of = [&](int number) {
      return ascends ? begin + number * strip : end - (number + 1) * strip;
    };
    const auto slot_of = [&](int block, int i) { return block % stages * group_.block + i * strip; };
    const int blocks = ceil_div(strips, per_block);
    if (group_.is_mover()) {
      const auto if_in_range = [&](int block, const auto& move) {
        const int number = block * per_block + group_.own_strip();
        if (number < strips) move(column_of(number), slot_of(block, group_.own_strip()));
      };
      group_.template move<stages>(
          blocks, [&](int block) { if_in_range(block, [&](int column, int slot) { fetch(column, slot); }); },
          [&](int block) { if_in_range(block, [&](int column, int slot) { store(column, slot); }); });
      return 0;
    }
    group_.template work<stages>(blocks, [&](int block) {
      if (!group_.is_active) return;
      BASALT_NO_UNROLL
      for (int i = 0; i < std::min(per_block, strips - block * per_block); ++i) {
        solve(column_of(block * per_block + i), slot_of(block, i));
      }
    });
    return info_;
  }

 private:
  static constexpr bool is_lower = Part == Triangle::Lower;
  static constexpr bool ascends = is_lower != Transposed;
  static constexpr int stages = 3;
  /// A staged column: from the top of U to the diagonal, or the multipliers.
  static constexpr int height = is_lower ? Width : Width + 1;
  /// The step at column j takes in row j + lead and gives out row j + lag.
  static constexpr int lead = Transposed ? 0 : is_lower ? Width : -Width;
  static constexpr int lag = Transposed && is_lower ? Width : 0;
  /// Steps whose loads and reciprocals overlap, as far as registers allow.
  static constexpr int together = Width * sizeof(T) <= 32 ? 8 : Width * sizeof(T) <= 96 ? 4 : 2;

  [[nodiscard]] BASALT_DEVICE auto rows(int first_row, int slot) const {
    return [=, n = shape_.n](int i) {
      return Place{first_row + i, slot + i, 0 <= first_row + i && first_row + i < n};
    };
  }

  BASALT_DEVICE void fetch(int column, int slot) const {
    const Index corner = column * (group_.ld + 1);
    group_.band.template fetch<strip * height>([&](int entry) {
      const int across = entry / height;
      const int down = across + entry % height + (is_lower ? 1 : -Width);
      return Place{corner + (down + across * group_.ld), slot * height + entry,
                   shape_.in_factors(column + down, column + across)};
    });
    if constexpr (is_lower) group_.pivots.template fetch<strip>(rows(column, slot));
    group_.rhs.template fetch<strip>(rows(column + lead, slot));
  }

  BASALT_DEVICE void store(int column, int slot) const {
    group_.rhs.template store<strip>(rows(column + lag, slot));
  }

  BASALT_DEVICE void solve(int column, int slot) {
    const T* band = group_.band.staged(group_.member) + slot * height;
    const Pivot* pivots = group_.pivots.staged(group_.member) + slot;
    T* rhs = group_.rhs.staged(Warp::rank()) + slot;
    BASALT_NO_UNROLL
    for (int done = 0; done < strip; done += together) {
      const auto place = [&](int i) { return ascends ? done + i : strip - 1 - done - i; };
      Registers<T, together> solved;
      BASALT_UNROLL
      for (int i = 0; i < together; ++i) {
        solved[i] = step(column + place(i), band + place(i) * height, pivots + place(i), rhs[place(i)]);
      }
      BASALT_UNROLL
      for (int i = 0; i < together; ++i) rhs[place(i)] = solved[i];
    }
  }

  BASALT_DEVICE T step(int j, const T* column, const Pivot* pivot, T incoming) {
    const bool conjugate = Transposed && conjugate_;
    Registers<T, Width> entries;
    BASALT_UNROLL
    for (int i = 0; i < Width; ++i)
      entries[i] = conjugate_if(conjugate, column[is_lower ? i : Width - 1 - i]);

    if constexpr (is_lower) {
      const bool is_valid = shape_.is_valid_pivot(*pivot, j);
      if (!is_valid && 0 <= j && j < shape_.n) info_ = bad_pivots;
      const int offset = is_valid && j >= 0 ? *pivot - 1 - j : 0;
      return Transposed ? window_.transposed_lower_step(incoming, offset, entries)
                        : window_.lower_step(incoming, offset, entries);
    } else {
      const T diagonal = conjugate_if(conjugate, column[Width]);
      if (is_zero(diagonal) && j < shape_.n && !(ascends && info_ != 0)) info_ = j + 1;
      const auto divisor = Divisor<T>::without_branch(diagonal);
      return Transposed ? window_.transposed_upper_step(incoming, divisor, entries)
                        : window_.upper_step(incoming, divisor, entries);
    }
  }

  const Group<T>& group_;
  const BandShape<int>& shape_;
  bool conjugate_;
  Slider<T, Width> window_;
  Info info_ = 0;
};

constexpr StagedSizes larger(const StagedSizes& a, const StagedSizes& b) {
  return {std::max(a.band, b.band), std::max(a.pivots, b.pivots), std::max(a.rhs, b.rhs)};
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
