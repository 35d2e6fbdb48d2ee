// Band Cholesky with a lane a diagonal, and several members a warp. The window stays in registers.
#include "gpu/band/plans.hpp"
#include "kernels/band_cholesky.hpp"
#include "kernels/band_window.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// The lanes that work on one BandShare. They know nothing of lanes beyond the band or the batch, which hold
/// zeros.
template <int Lanes>
struct DiagonalLanes {
  int own = Warp::rank() % Lanes;
  int first_lane = Warp::rank() - own;
  /// 0 beyond the batch.
  int n;
  int kd;

  template <class T>
  [[nodiscard]] BASALT_DEVICE T of_diagonal(T value, int number) const {
    return Warp::shuffle(value, first_lane + number % Lanes);
  }
  /// A lane that has several diagonals numbers them by `tier`.
  [[nodiscard]] BASALT_DEVICE int diagonal(int tier) const { return own + tier * Lanes; }
  [[nodiscard]] BASALT_DEVICE bool has_entry_in(int column, int tier = 0) const {
    return diagonal(tier) <= kd && column + diagonal(tier) < n;
  }
  template <class T>
  [[nodiscard]] BASALT_DEVICE T entry_in(const OperandView<T>& l, int column, int tier = 0) const {
    return has_entry_in(column, tier) ? l(column + diagonal(tier), column) : zero<T>();
  }

  /// Calls `step(j, load(j))` for each j below `end`, and a few more. Loads start `Lead` steps early.
  template <int Lead, class Load, class Step>
  static BASALT_DEVICE void stream(int end, const Load& load, const Step& step) {
    Registers<decltype(load(0)), Lead> loaded;
    BASALT_UNROLL
    for (int i = 0; i < Lead; ++i) loaded[i] = load(i);
    BASALT_NO_UNROLL
    for (int j = 0; j < end; j += Lead) {
      BASALT_UNROLL
      for (int i = 0; i < Lead; ++i) {
        const auto current = loaded[i];
        loaded[i] = load(j + Lead + i);
        step(j + i, current);
      }
    }
  }
};

/// In a solve, each lane has `Tiers` diagonals.
template <class T, int Lanes, bool Solves, int Tiers = 1>
class DiagonalCholesky {
  static_assert(Solves || Tiers == 1);
  static constexpr int diagonals = Lanes * Tiers;

 public:
  static constexpr int max_threads = 128;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    if (std::min(problem.kl, problem.n - 1) >= diagonals) return std::nullopt;
    // Few members spread over the chip.
    const Index lanes = BandShare::count(problem) * Lanes;
    const int threads = lanes > 256 * max_threads ? max_threads : warp_size;
    return Grid{ceil_div(lanes, threads), threads};
  }

  DiagonalCholesky(const BandCall& call, const Variant& /*variant*/) : call_(call) {}

  BASALT_DEVICE void operator()() const {
    const Problem& problem = call_.problem;
    const Index shares = BandShare::count(problem);
    const int each = Thread::block_size() / Lanes;
    for (Index first = Thread::block() * each; first < shares; first += Thread::blocks() * each) {
      const Index number = first + Thread::rank() / Lanes;
      const BandShare share(problem, std::min(number, shares - 1));
      const DiagonalLanes<Lanes> lanes{.n = number < shares ? order() : 0,
                                       .kd = static_cast<int>(std::min<Index>(problem.kl, diagonals))};
      const OperandView<T> stored = stored_triangle<T>(call_, share.member);
      Info info = 0;
      if constexpr (Solves) {
        T* const x = right_hand_sides_of<T>(call_, share.member).column(share.first_rhs);
        BASALT_NO_UNROLL
        for (int turn = 0; turn < 2; ++turn)
          info = substitute(lanes, cholesky_turn(problem, stored, x, turn), info);
      } else {
        info = factor(lanes, stored);
      }
      if (call_.info != nullptr && lanes.own == 0 && lanes.n > 0 && share.first_rhs == 0)
        call_.info[share.member] = info;
    }
  }

 private:
  [[nodiscard]] BASALT_DEVICE int order() const { return static_cast<int>(call_.problem.n); }

  [[nodiscard]] BASALT_DEVICE Info factor(const DiagonalLanes<Lanes>& lanes, const OperandView<T>& a) const {
    Registers<T, Lanes> window;
    BASALT_UNROLL
    for (int c = 0; c < Lanes; ++c) window[c] = lanes.entry_in(a, c);
    Info info = 0;
    lanes.template stream<(Lanes < 16 ? 4 : 2)>(
        order(), [&](int j) { return lanes.entry_in(a, j + Lanes); },
        [&](int j, T incoming) {
          const auto pivot = CholeskyPivot<RealOf<T>>::of(lanes.of_diagonal(real(window[0]), 0));
          if (j < lanes.n) info = first_failure(info, cholesky_outcome(pivot.diagonal, j));
          const T entry = lanes.own == 0 ? T(pivot.diagonal) : window[0] * pivot.reciprocal;
          if (lanes.has_entry_in(j)) a.stored(j + lanes.own, j) = entry;
          BASALT_UNROLL
          for (int c = 1; c < Lanes; ++c) {
            const T updated = minus_product(window[c], lanes.of_diagonal(entry, lanes.own + c),
                                            conjugate_if(true, lanes.of_diagonal(entry, c)));
            window[c - 1] = lanes.own + c <= lanes.kd && lanes.own + c < Lanes ? updated : window[c];
          }
          window[Lanes - 1] = incoming;
        });
    return info;
  }

  /// At step j, the lane of diagonal d holds x(j + d). With the `info` of a failure, it stores NaN.
  [[nodiscard]] BASALT_DEVICE Info substitute(const DiagonalLanes<Lanes>& lanes,
                                              const Substitution<T>& system, Info info) const {
    struct Loaded {
      Registers<T, Tiers> entries;
      T incoming;
    };
    const auto x_at = [&](int i) { return i < lanes.n ? system.x(i) : zero<T>(); };
    const bool is_last = lanes.own == Lanes - 1;
    Registers<T, Tiers> x;
    BASALT_UNROLL
    for (int tier = 0; tier < Tiers; ++tier) x[tier] = x_at(lanes.diagonal(tier));
    Info found = 0;
    lanes.template stream<(Tiers * sizeof(T) > 64                    ? 2
                           : Tiers * sizeof(T) > 16 || sizeof(T) > 8 ? 4
                                                                     : 8)>(
        order(),
        [&](int j) {
          Loaded loaded{{}, is_last ? x_at(j + diagonals) : zero<T>()};
          BASALT_UNROLL
          for (int tier = 0; tier < Tiers; ++tier) loaded.entries[tier] = lanes.entry_in(system.l, j, tier);
          return loaded;
        },
        [&](int j, const Loaded& loaded) {
          const auto divisor = Divisor<RealOf<T>>::without_branch(real(loaded.entries[0]));
          const T known = lanes.of_diagonal(x[0] * divisor.scale * divisor.reciprocal, 0);
          if (lanes.own == 0 && j < lanes.n) {
            found = first_failure(found, cholesky_outcome(loaded.entries[0], j));
            system.x(j) = info == 0 ? known : not_a_number<T>();
          }
          T from_next_tier = loaded.incoming;
          BASALT_UNROLL
          for (int tier = Tiers - 1; tier >= 0; --tier) {
            const T rest = lanes.diagonal(tier) <= lanes.kd
                               ? minus_product(x[tier], loaded.entries[tier], known)
                               : x[tier];
            const T next = lanes.of_diagonal(rest, lanes.own + 1);
            x[tier] = is_last ? from_next_tier : next;
            from_next_tier = next;
          }
        });
    Warp::sync();
    return info != 0 ? info : found;
  }

  BandCall call_;
};

template <class T, bool Solves>
std::optional<Plan> plan_diagonals(const Problem& problem, const Variant& variant) {
#ifdef BASALT_MINIMAL_KERNELS
  return first_fitting<BandCall, DiagonalCholesky<T, 4, Solves>>(problem, variant);
#else
  return first_fitting<BandCall, DiagonalCholesky<T, 2, Solves>, DiagonalCholesky<T, 4, Solves>,
                       DiagonalCholesky<T, 8, Solves>, DiagonalCholesky<T, 16, Solves>,
                       DiagonalCholesky<T, 32, Solves>>(problem, variant);
#endif
}

template <class T>
std::optional<Plan> plan_tiers(const Problem& problem, const Variant& variant) {
#ifdef BASALT_MINIMAL_KERNELS
  return first_fitting<BandCall, DiagonalCholesky<T, 32, true, 2>>(problem, variant);
#else
  return first_fitting<BandCall, DiagonalCholesky<T, 32, true, 2>, DiagonalCholesky<T, 32, true, 4>,
                       DiagonalCholesky<T, 32, true, 10>>(problem, variant);
#endif
}

}  // namespace

std::optional<Plan> plan_band_cholesky(const Problem& problem, const Variant& variant) {
  if (problem.routine == Routine::Pbsv || !has_int_indices(problem)) return std::nullopt;
  return with_value(problem.precision, [&]<class T>() {
    if (problem.routine == Routine::Pbtrf) return plan_diagonals<T, false>(problem, variant);
    const std::optional<Plan> plan = plan_diagonals<T, true>(problem, variant);
    return plan ? plan : plan_tiers<T>(problem, variant);
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
