// Narrow bands, a thread a matrix, with the window in its registers.
#include "kernels/band_general.hpp"
#include "kernels/band_share.hpp"
#include "kernels/band_window.hpp"
#include "kernels/team.hpp"
#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

#ifdef BASALT_MINIMAL_KERNELS
using Widths = std::integer_sequence<int, 2>;
#else
using Widths = std::integer_sequence<int, 1, 2, 4>;
#endif

/// Small teams spread a small batch over more multiprocessors.
constexpr int lanes = 32;

/// Calls `step(j, load(j))` for j from `first` to `last` in steps of `Direction`. Each load is issued a step
/// early, so it must not depend on the step before its own.
template <int Direction, class Load, class Step>
BASALT_INLINE void sweep(Index first, Index last, const Load& load, const Step& step) {
  auto next = load(first);
  BASALT_NO_UNROLL
  for (Index j = first; j != last + Direction; j += Direction) {
    auto current = next;
    next = load(j + Direction);
    step(j, current);
  }
}

/// One member, with kl and ku up to `Width`.
template <class T, int Width>
class NarrowBand {
 public:
  BASALT_INLINE NarrowBand(const BandCall& call, Index member)
      : shape_(call.problem), a_(band_of<T>(call, member)), pivots_(call.pivots.at<Pivot>(member)) {}

  [[nodiscard]] BASALT_INLINE Info inspect() const {
    return inspect_factors(SingleThread{}, shape_, a_, pivots_);
  }

  [[nodiscard]] BASALT_INLINE Info factor() const {
    using Window = BandWindow<T, Width, reach>;
    const auto load_row = [&](Index j) BASALT_INLINE_LAMBDA {
      typename Window::Row row;
      BASALT_UNROLL
      for (int c = 0; c <= reach; ++c) {
        row[c] = shape_.in_matrix(j + Width, j + c) ? a_(j + Width, j + c) : zero<T>();
      }
      return row;
    };
    Window window;
    for (Index j = -Width; j < 0; ++j) window.fill(load_row(j));

    Info info = 0;
    sweep<1>(0, shape_.steps() - 1, load_row, [&](Index j, typename Window::Row& row) BASALT_INLINE_LAMBDA {
      const auto step = window.template eliminate<Branching::Avoid>(row);
      pivots_[j] = static_cast<Pivot>(j + 1 + step.offset);
      if (info == 0 && is_zero(row[0])) info = static_cast<Info>(j + 1);
      BASALT_UNROLL
      for (int c = 0; c <= reach; ++c) {
        if (shape_.in_factors(j, j + c)) a_(j, j + c) = row[c];
      }
      BASALT_UNROLL
      for (int i = 0; i < Width; ++i) {
        if (i < shape_.below(j)) a_(j + 1 + i, j) = step.multipliers[i];
      }
    });
    return info;
  }

  /// Columns outside the matrix are zero, and fill or drain the windows.
  BASALT_INLINE void solve(Op op, T* x) const {
    const Index last = shape_.n - 1;
    const bool conjugate = op == Op::ConjTrans;
    const auto store = [&](Index i, T value) BASALT_INLINE_LAMBDA {
      if (has_row(i)) x[i] = value;
    };
    const auto of_lower = [&](Index lead) {
      return [&, lead](Index j) BASALT_INLINE_LAMBDA { return column<Width, 1>(j, conjugate, x, j + lead); };
    };
    const auto of_upper = [&](Index lead) {
      return [&, lead](Index j) BASALT_INLINE_LAMBDA { return column<reach, -1>(j, conjugate, x, j + lead); };
    };
    Slider<T, Width> lower;
    Slider<T, reach> upper;
    if (op == Op::NoTrans) {
      sweep<1>(-Width, last, of_lower(Width), [&](Index j, const auto& c) BASALT_INLINE_LAMBDA {
        store(j, lower.lower_step(c.incoming, c.offset, c.entries));
      });
      sweep<-1>(last + reach, 0, of_upper(-reach), [&](Index j, const auto& c) BASALT_INLINE_LAMBDA {
        store(j, upper.upper_step(c.incoming, Divisor<T>::without_branch(c.diagonal), c.entries));
      });
    } else {
      sweep<1>(0, last, of_upper(0), [&](Index j, const auto& c) BASALT_INLINE_LAMBDA {
        store(j, upper.transposed_upper_step(c.incoming, Divisor<T>::without_branch(c.diagonal), c.entries));
      });
      sweep<-1>(last, -Width, of_lower(0), [&](Index j, const auto& c) BASALT_INLINE_LAMBDA {
        store(j + Width, lower.transposed_lower_step(c.incoming, c.offset, c.entries));
      });
    }
  }

 private:
  static constexpr int reach = 2 * Width;

  /// What one step of a solve reads.
  template <int Size>
  struct Column {
    /// From the diagonal outwards.
    Registers<T, Size> entries;
    T diagonal;
    int offset;
    T incoming;
  };

  [[nodiscard]] BASALT_INLINE bool has_row(Index i) const { return 0 <= i && i < shape_.n; }

  template <int Size, int Direction>
  BASALT_INLINE Column<Size> column(Index j, bool conjugate, const T* x, Index incoming_row) const {
    const auto entry = [&](Index i) BASALT_INLINE_LAMBDA {
      return shape_.in_factors(i, j) ? conjugate_if(conjugate, a_(i, j)) : zero<T>();
    };
    Column<Size> found{.entries = {},
                       .diagonal = entry(j),
                       .offset = has_row(j) ? static_cast<int>(pivots_[j] - 1 - j) : 0,
                       .incoming = has_row(incoming_row) ? x[incoming_row] : zero<T>()};
    BASALT_UNROLL
    for (int d = 0; d < Size; ++d) found.entries[d] = entry(j + Index{Direction} * (d + 1));
    return found;
  }

  BandShape<> shape_;
  MatrixView<T> a_;
  Pivot* pivots_;
};

template <class T, int Width>
struct BandThread {
  using Scratch = NoScratch;
  BandCall call;

  BASALT_INLINE void operator()(Scratch& /*scratch*/, Index job) const {
    for_each_lane<lanes>([&](int lane) BASALT_INLINE_LAMBDA {
      if (job * lanes + lane < BandShare::count(call.problem)) run({call.problem, job * lanes + lane});
    });
  }

  BASALT_INLINE void run(const BandShare& share) const {
    const NarrowBand<T, Width> band(call, share.member);
    const Info info = call.problem.routine == Routine::Gbtrs ? band.inspect() : band.factor();
    if (call.info != nullptr && share.first_rhs == 0) call.info[share.member] = info;
    for (Index rhs = share.first_rhs; rhs < share.end_rhs; ++rhs) {
      T* x = right_hand_sides_of<T>(call, share.member).column(rhs);
      if (info == 0) {
        band.solve(call.problem.op, x);
      } else {
        fill_with_nan(SingleThread{}, x, call.problem.n);
      }
    }
  }
};

/// Calls `function.operator()<Width>()` for the first size class that holds the band, if there is one.
template <int... Width, class Function>
bool with_width(std::integer_sequence<int, Width...> /*widths*/, const Problem& problem,
                const Function& function) {
  const BandShape<> shape(problem);
  const Index needed = std::max(shape.lower, shape.upper);
  return ((needed <= Width && (function.template operator()<Width>(), true)) || ...);
}

}  // namespace

bool band_thread_supports(const Problem& problem) {
  return with_width(Widths{}, problem, []<int>() {});
}

void run_band_thread(int device, const BandCall& call) {
  with_value(call.problem.precision, [&]<class T>() {
    with_width(Widths{}, call.problem, [&]<int Width>() {
      launch(device, BandThread<T, Width>{call}, ceil_div(BandShare::count(call.problem), lanes), lanes);
    });
  });
}

}  // namespace basalt::openmp
