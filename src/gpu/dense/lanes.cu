// Members that fit in one RowPanel, several to a warp.
#include "gpu/dense/lane_jobs.hpp"
#include "gpu/dense/lane_vector.hpp"
#include "gpu/dense/panel_cholesky.hpp"
#include "gpu/dense/panel_elimination.hpp"
#include "gpu/dense/panel_qr.hpp"
#include "gpu/dense/plans.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// `Served` is getrf for gesv too, and potrf for posv.
template <class T, Routine Served, int Size, int Rows>
class LanesKernel {
  using Jobs = LaneJobs<Size>;
  static constexpr int height = Size * Rows;
  static constexpr int width = LaneClass{Size, Rows}.width(sizeof(T));
  using Panel = RowPanel<T, Rows, width>;

 public:
  static constexpr int max_threads = Jobs::threads;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    const Index order = std::max(problem.m, problem.n);
    if (variant.threads != Size || variant.rows != Rows || order > width) return std::nullopt;
    return Jobs::grid(problem.count, scratch_entries(static_cast<int>(problem.n)) * int{sizeof(T)});
  }

  LanesKernel(const DenseCall& call, const Variant& /*variant*/)
      : call_(call), m_(static_cast<int>(call.problem.m)), n_(static_cast<int>(call.problem.n)) {}

  BASALT_DEVICE void operator()() const {
    T* const shared = Jobs::template scratch<T>(scratch_entries(n_));
    Jobs::for_each(call_.problem.count, [&](Index member, bool has_job) {
      const LaneRows<Size> team;
      const int rows = has_job ? m_ : 0;
      OperandView<T> a = stored_a<T>(call_, member);
      if constexpr (Served == Routine::Getrf || Served == Routine::Inverse) a.row_step = 1;
      Panel panel;
      panel.load(
          a, [&](int r) { return team.row(r); },
          [&](int r) {
            if (team.row(r) >= rows) return 0;
            return Served == Routine::Potrf ? team.row(r) + 1 : n_;
          });
      const Member own{team, panel, a, shared, member, rows};
      if constexpr (Served == Routine::Geqrf) {
        factor_qr(own);
      } else {
        const Info info = factor(own);
        if (has_job && team.rank() == 0) call_.info[member] = info;
        if constexpr (Served != Routine::Inverse) solve(member, has_job);
      }
    });
  }

 private:
  struct Member {
    const LaneRows<Size>& team;
    Panel& panel;
    const OperandView<T>& a;
    T* shared;
    Index number;
    int rows;
  };

  static constexpr int passed_column = height + Panel::chunk;

  /// An odd multiple of `Size` keeps the teams of a warp in different banks.
  static constexpr int scratch_entries(int n) {
    if (Served == Routine::Getrf) return (Rows * (n + 1) | 1) * Size;
    if (Served == Routine::Potrf) return (ceil_div(2 * passed_column, Size) | 1) * Size;
    return Served == Routine::Inverse ? height : 0;
  }

  [[nodiscard]] BASALT_DEVICE Info factor(const Member& own) const {
    if constexpr (Served == Routine::Getrf) {
      return factor_lu(own);
    } else if constexpr (Served == Routine::Inverse) {
      return invert(own);
    } else {
      return factor_cholesky_panel(own.team, own.panel, own.rows, n_, own.a,
                                   [&](int k) { return own.shared + k % 2 * passed_column; });
    }
  }

  /// The row of A that lies in each place after the swaps.
  static BASALT_DEVICE const int* share_origins(const Member& own, const std::array<int, Rows>& position) {
    int* const origins = reinterpret_cast<int*>(own.shared);
    Panel::for_each_row([&](int r) { origins[position[r]] = own.team.row(r); });
    own.team.sync();
    return origins;
  }

  [[nodiscard]] BASALT_DEVICE Info factor_lu(const Member& own) const {
    T* const finished = own.shared + height;
    PanelElimination<T, Rows, width> elimination(own.team, own.rows);
    elimination.factor(own.team, own.panel, n_,
                       [&](int r, int k, T entry) { finished[k * height + own.team.row(r)] = entry; });
    // With several rows a lane, only stores in the rows' new order fill whole sectors.
    const int* const origins = Rows > 1 ? share_origins(own, elimination.position) : nullptr;
    Panel::for_each_row([&](int r) {
      if (const int row = elimination.position[r]; row < std::min(own.rows, n_))
        call_.pivots.at<Pivot>(own.number)[row] = elimination.swapped_from[r] + 1;
      const int row = Rows > 1 ? own.team.row(r) : elimination.position[r];
      if (row >= own.rows) return;
      const int origin = Rows > 1 ? origins[row] : own.team.row(r);
      Panel::for_each_in_row(own.a, row, n_, [&](int c, T& entry) { entry = finished[c * height + origin]; });
    });
    return elimination.info;
  }

  /// The inverse of the swapped matrix has its columns swapped.
  [[nodiscard]] BASALT_DEVICE Info invert(const Member& own) const {
    PanelElimination<T, Rows, width> elimination(own.team, own.rows);
    Determinant<T> determinant;
    const bool wants_determinant = call_.log_abs != nullptr || call_.sign != nullptr;
    elimination.invert(own.team, own.panel, 0, n_, wants_determinant ? &determinant : nullptr);
    if (wants_determinant)
      determinant.store(own.team, call_, own.number, own.rows > 0 && own.team.rank() == 0);

    const int* const origins = share_origins(own, elimination.position);
    T* const inverse = call_.b.members.at<T>(own.number);
    Panel::for_each_column(0, n_, [&](int c) {
      if (c < width - n_) return;
      T* const column = inverse + origins[c - (width - n_)] * call_.b.column_step;
      Panel::for_each_row([&](int r) {
        const int row = elimination.position[r];
        if (row < own.rows)
          column[row] = select(elimination.info == 0, own.panel.entries[r][c], not_a_number<T>());
      });
    });
    return elimination.info;
  }

  BASALT_DEVICE void factor_qr(const Member& own) const {
    std::array<T, Rows> taus{};
    factor_qr_panel(own.team, own.panel, own.rows, n_, own.a, [&](int k, T tau, const auto& /*v*/) {
      Panel::for_each_row([&](int r) { taus[r] = select(own.team.row(r) == k, tau, taus[r]); });
    });
    Panel::for_each_row([&](int r) {
      const int k = own.team.row(r);
      if (k < std::min(own.rows, n_)) call_.tau.at<T>(own.number)[k] = tau_to_store(call_, taus[r]);
    });
  }

  /// The factors are still in the cache.
  BASALT_DEVICE void solve(Index member, bool has_job) const {
    Warp::sync();
    BASALT_NO_UNROLL
    for (Index column = 0; column < call_.problem.nrhs; ++column) {
      LaneVector<T, Size, Rows> vector(call_, member, column, has_job);
      if constexpr (Served == Routine::Getrf) {
        vector.solve_lu();
      } else {
        vector.solve_cholesky();
      }
    }
  }

  DenseCall call_;
  int m_;
  int n_;
};

template <class T, Routine Served>
std::optional<DensePlan> plan(const Problem& problem, const Variant& variant) {
  std::optional<DensePlan> found;
  const auto try_class = [&]<std::size_t Number>() {
    constexpr LaneClass shape = lane_classes[Number];
    if constexpr (shape.suits(sizeof(T))) {
      if (!found)
        found = first_fitting<DenseCall, LanesKernel<T, Served, shape.lanes, shape.rows>>(problem, variant);
    }
  };
  [&]<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
    (try_class.template operator()<Numbers>(), ...);
  }(std::make_index_sequence<lane_classes.size()>());
  return found;
}

}  // namespace

std::optional<DensePlan> plan_dense_lanes(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() -> std::optional<DensePlan> {
    switch (problem.routine) {
      case Routine::Getrf:
      case Routine::Gesv:
        return plan<T, Routine::Getrf>(problem, variant);
      case Routine::Potrf:
      case Routine::Posv:
        return plan<T, Routine::Potrf>(problem, variant);
      case Routine::Inverse:
        return plan<T, Routine::Inverse>(problem, variant);
      case Routine::Geqrf:
        return plan<T, Routine::Geqrf>(problem, variant);
      default:
        return std::nullopt;
    }
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
