// Band LU and its solves by one thread, with the window in its registers and the arrays where they lie.
#pragma once

#include "kernels/band_share.hpp"
#include "kernels/band_view.hpp"
#include "kernels/band_window.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// One share of a call with kl and ku up to `Width`, and any increments. It loads for `Ahead` steps at a
/// time.
template <class T, int Width, int Ahead = 1>
class NarrowBand {
 public:
  static bool holds(const Problem& problem) {
    const BandShape<> shape(problem);
    return has_int_indices(problem) && std::max(shape.lower, shape.upper) <= Width;
  }

  BASALT_INLINE NarrowBand(const BandCall& call, const BandShare& share)
      : call_(call),
        share_(share),
        shape_(call.problem),
        band_(call.ab.at<T>(share.member) + (call.problem.kl + call.problem.ku) * call.increments.ab),
        pivots_(call.pivots.at<Pivot>(share.member)) {}

  BASALT_INLINE void run() {
    const Routine routine = call_.problem.routine;
    const auto right_hand_side = [&](Index rhs) {
      return right_hand_sides_of<T>(call_, share_.member).column(rhs);
    };
    if (routine == Routine::Gbsv) x_ = right_hand_side(0);
    if (routine != Routine::Gbtrs) factor(routine == Routine::Gbsv);
    for (Index rhs = share_.first_rhs; rhs < share_.end_rhs; ++rhs) {
      x_ = right_hand_side(rhs);
      solve(routine == Routine::Gbsv && rhs == 0);
      BASALT_NO_UNROLL
      for (int i = 0; info_ != 0 && i < shape_.n; ++i) x(i) = not_a_number<T>();
    }
    if (call_.info != nullptr && share_.first_rhs == 0) call_.info[share_.member] = info_;
  }

 private:
  static constexpr int reach = 2 * Width;
  using Window = BandWindow<T, Width, reach>;

  /// What a step of elimination reads.
  struct Row {
    typename Window::Row entries;
    T incoming;
  };

  /// What a step of a solve reads.
  template <int Size>
  struct Column {
    /// From the diagonal outwards.
    Registers<T, Size> entries;
    T diagonal;
    Pivot pivot;
    T incoming;
  };

  /// Calls `step(j, load(j))` for j from `first` to `last`. Loads are issued early, so they must not depend
  /// on earlier steps.
  template <int Direction, class Load, class Step>
  static BASALT_INLINE void sweep(int first, int last, const Load& load, const Step& step) {
    Registers<decltype(load(first)), Ahead> next;
    const auto load_next = [&](int j) BASALT_INLINE_LAMBDA {
      BASALT_UNROLL
      for (int i = 0; i < Ahead; ++i) next[i] = load(j + i * Direction);
    };
    load_next(first);
    BASALT_NO_UNROLL
    for (int j = first; (last - j) * Direction >= 0; j += Ahead * Direction) {
      auto current = next;
      load_next(j + Ahead * Direction);
      BASALT_UNROLL
      for (int i = 0; i < Ahead; ++i) {
        if ((last - j) * Direction >= i) step(j + i * Direction, current[i]);
      }
    }
  }

  /// Entry (j + down, j + across). Only the first term changes along a sweep.
  [[nodiscard]] BASALT_INLINE T& near(int j, int down, int across) const {
    const Index step = call_.increments.ab;
    return (band_ + j * (call_.ldab * step))[(down + across * (call_.ldab - 1)) * step];
  }
  [[nodiscard]] BASALT_INLINE Pivot& pivot(int j) const { return pivots_[j * call_.increments.pivots]; }
  [[nodiscard]] BASALT_INLINE T& x(int i) const { return x_[i * call_.increments.b]; }
  [[nodiscard]] BASALT_INLINE bool has_row(int i) const { return 0 <= i && i < shape_.n; }

  [[nodiscard]] BASALT_INLINE Row row(int j, bool carries) const {
    Row found{.entries = {}, .incoming = carries && has_row(j + Width) ? x(j + Width) : zero<T>()};
    BASALT_UNROLL
    for (int c = 0; c <= reach; ++c)
      found.entries[c] = shape_.in_matrix(j + Width, j + c) ? near(j, Width, c) : zero<T>();
    return found;
  }

  /// If it `carries` x, it also does the solve with L.
  BASALT_INLINE void factor(bool carries) {
    Window window;
    Slider<T, Width> carried;
    BASALT_NO_UNROLL
    for (int j = -Width; j < 0; ++j) {
      const Row first = row(j, carries);
      window.fill(first.entries);
      carried.slide(first.incoming);
    }
    const auto load = [&](int j) BASALT_INLINE_LAMBDA { return row(j, carries); };
    sweep<1>(0, shape_.steps() - 1, load, [&](int j, Row& loaded) BASALT_INLINE_LAMBDA {
      const auto step = window.template eliminate<Branching::Avoid>(loaded.entries);
      pivot(j) = j + 1 + step.offset;
      if (info_ == 0 && is_zero(step.pivot)) info_ = j + 1;
      BASALT_UNROLL
      for (int c = 0; c <= reach; ++c) {
        if (shape_.in_factors(j, j + c)) near(j, 0, c) = loaded.entries[c];
      }
      BASALT_UNROLL
      for (int i = 0; i < Width; ++i) {
        if (i < shape_.below(j)) near(j, 1 + i, 0) = step.multipliers[i];
      }
      const T solved = carried.lower_step(loaded.incoming, step.offset, step.multipliers);
      if (carries) x(j) = solved;
    });
  }

  /// Loads column j of L or U, and x(j + lead).
  template <Triangle Part>
  [[nodiscard]] BASALT_INLINE auto columns(int lead, bool conjugate = false) const {
    return [this, lead, conjugate](int j) BASALT_INLINE_LAMBDA {
      constexpr bool is_lower = Part == Triangle::Lower;
      constexpr int size = is_lower ? Width : reach;
      const auto entry = [&](int down) BASALT_INLINE_LAMBDA {
        return conjugate_if(conjugate, shape_.in_factors(j + down, j) ? near(j, down, 0) : zero<T>());
      };
      Column<size> found{.entries = {},
                         .diagonal = is_lower ? zero<T>() : entry(0),
                         .pivot = is_lower && has_row(j) ? pivot(j) : j + 1,
                         .incoming = has_row(j + lead) ? x(j + lead) : zero<T>()};
      BASALT_UNROLL
      for (int d = 0; d < size; ++d) found.entries[d] = entry(is_lower ? d + 1 : -1 - d);
      return found;
    };
  }

  BASALT_INLINE int checked_offset(int j, Pivot found) {
    const bool is_valid = shape_.is_valid_pivot(found, j);
    if (!is_valid) info_ = bad_pivots;
    return is_valid ? found - 1 - j : 0;
  }

  BASALT_INLINE Divisor<T> checked_divisor(int j, T diagonal) {
    if (has_row(j) && is_zero(diagonal)) info_ = first_failure(info_, j + 1);
    return Divisor<T>::without_branch(diagonal);
  }

  /// Columns outside the matrix are zero, and fill or drain the windows.
  BASALT_INLINE void solve(bool is_carried) {
    const int last = shape_.n - 1;
    const bool conjugate = call_.problem.op == Op::ConjTrans;
    const auto store = [&](int i, T value) BASALT_INLINE_LAMBDA {
      if (has_row(i)) x(i) = value;
    };
    Slider<T, Width> lower;
    Slider<T, reach> upper;
    if (call_.problem.op == Op::NoTrans) {
      if (!is_carried) {
        sweep<1>(-Width, last, columns<Triangle::Lower>(Width),
                 [&](int j, const auto& c) BASALT_INLINE_LAMBDA {
                   store(j, lower.lower_step(c.incoming, checked_offset(j, c.pivot), c.entries));
                 });
      }
      sweep<-1>(last + reach, 0, columns<Triangle::Upper>(-reach),
                [&](int j, const auto& c) BASALT_INLINE_LAMBDA {
                  store(j, upper.upper_step(c.incoming, checked_divisor(j, c.diagonal), c.entries));
                });
    } else {
      sweep<1>(0, last, columns<Triangle::Upper>(0, conjugate),
               [&](int j, const auto& c) BASALT_INLINE_LAMBDA {
                 store(j, upper.transposed_upper_step(c.incoming, checked_divisor(j, c.diagonal), c.entries));
               });
      sweep<-1>(last, -Width, columns<Triangle::Lower>(0, conjugate),
                [&](int j, const auto& c) BASALT_INLINE_LAMBDA {
                  store(j + Width,
                        lower.transposed_lower_step(c.incoming, checked_offset(j, c.pivot), c.entries));
                });
    }
  }

  const BandCall& call_;
  BandShare share_;
  BandShape<int> shape_;
  /// Entry (0, 0).
  T* band_;
  Pivot* pivots_;
  T* x_ = nullptr;
  Info info_ = 0;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
