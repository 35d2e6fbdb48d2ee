// Band Cholesky with a member a SIMD lane, or in pbtrs a right-hand side of a member.
#include "cpu/band/schedules.hpp"
#include "cpu/simd/lane_arrays.hpp"
#include "cpu/simd/sizes.hpp"
#include "kernels/band_cholesky.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <class T>
class CholeskyLanes {
  using Real = LaneOf<T>;
  using V = PackOf<T>;
  using Ahead = Prefetcher<std::size_t{2} * lanes_of<T>>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr int parts = parts_of<T>;

 public:
  /// The packs of the band, and then those of a right-hand side. Each has room for a last whole square.
  static Index band_room(const Problem& problem) { return problem.n * (problem.kl + 1) + lanes; }
  static Index room(const Problem& problem) { return band_room(problem) + problem.n + lanes; }

  CholeskyLanes(const BandCall& call, std::byte* scratch)
      : call_(call),
        n_(call.problem.n),
        kd_(call.problem.kl),
        band_(reinterpret_cast<V*>(scratch)),
        x_(band_ + band_room(call.problem)),
        l_(stored_triangle(call.problem, band_, kd_ + 1)) {}

  void run(Index group, bool another_follows) {
    const LaneArrays<Real> bands(lanes, [&](Index lane) { return band_of_lane(group, lane); });
    Ahead ahead;
    if (another_follows) request(ahead, group + 1);
    if (factors() || !holds_bands_of(group)) {
      gather(bands);
      has_failure_ = factors() ? factor(ahead) : inspect(ahead);
      if (factors()) scatter(bands);
      held_ = group;
    }
    const BandShare first = share(group, 0);
    for (Index turn = 0; turn < first.end_rhs - first.first_rhs; ++turn) {
      solve({lanes, [&](Index lane) {
               const BandShare own = share(group, lane);
               return right_hand_sides_of<T>(call_, own.member).column(own.first_rhs + turn);
             }});
    }
    for (int lane = 0; lane < lanes; ++lane) conclude(share(group, lane));
  }

 private:
  [[nodiscard]] bool factors() const { return call_.problem.routine != Routine::Pbtrs; }
  /// Lanes beyond the batch repeat its last share.
  [[nodiscard]] BandShare share(Index group, Index lane) const {
    return {call_.problem, std::min(group * lanes + lane, BandShare::count(call_.problem) - 1)};
  }
  [[nodiscard]] T* band_of_lane(Index group, Index lane) const {
    return call_.ab.at<T>(share(group, lane).member);
  }

  /// A factor that many right-hand sides or members share is gathered once.
  [[nodiscard]] bool holds_bands_of(Index group) const {
    for (int lane = 0; held_ >= 0 && lane < lanes; ++lane) {
      if (band_of_lane(group, lane) != band_of_lane(held_, lane)) return false;
    }
    return held_ >= 0;
  }

  void request(Ahead& ahead, Index group) const {
    const auto bytes = [](Index entries) {
      return std::min(entries * Index{sizeof(T)}, (Index{128} << 10) / lanes);
    };
    for (int lane = 0; lane < lanes; ++lane) ahead.add(band_of_lane(group, lane), bytes(n_ * call_.ldab));
    for (int lane = 0; call_.problem.nrhs > 0 && lane < lanes; ++lane)
      ahead.add(call_.b.at<T>(share(group, lane).member), bytes(n_));
    ahead.spread_over(n_, 0);
  }

  void gather(const LaneArrays<Real>& bands) const {
    const Index height = (kd_ + 1) * parts;
    if (call_.ldab == kd_ + 1) return bands.gather(0, n_ * height, as_reals(band_));
    for (Index j = 0; j < n_; ++j) bands.gather(j * call_.ldab * parts, height, as_reals(band_) + j * height);
  }

  /// Leaves out the corner. Whole columns without padding go as one run.
  void scatter(const LaneArrays<Real>& bands) const {
    const bool is_lower = call_.problem.uplo == Uplo::Lower;
    const Index height = kd_ + 1;
    for (Index j = 0, columns = 0; j < n_; j += columns) {
      const Index length = std::min(height, is_lower ? n_ - j : j + 1);
      const Index top = is_lower ? 0 : height - length;
      columns = length == call_.ldab ? n_ - kd_ : 1;
      bands.scatter(as_reals(band_ + j * height + top), (j * call_.ldab + top) * parts,
                    columns * length * parts);
    }
  }

  /// Each entry is one sum, which stays in a register. Returns whether any lane failed.
  [[gnu::noinline]] bool factor(Ahead& ahead) const {
    const OperandView<V> l = l_;
    const Index n = n_;
    const Index kd = kd_;
    Pack<Real> failures(0);
    for (Index j = 0; j < n; ++j) {
      ahead.long_step();
      const auto reduced = [&](Index i) BASALT_INLINE_LAMBDA {
        V rest = l.stored(i, j);
        BASALT_NO_UNROLL
        for (Index k = std::max<Index>(i - kd, 0); k < j; ++k)
          rest = minus_product(rest, l.stored(i, k), conjugate_if(true, l.stored(j, k)));
        return rest;
      };
      const auto pivot = CholeskyPivot<Pack<Real>>::of(real(reduced(j)));
      for (Index i = j + 1; i <= std::min(j + kd, n - 1); ++i) l.stored(i, j) = reduced(i) * pivot.reciprocal;
      l.stored(j, j) = V(pivot.diagonal);
      failures = counting(failures, pivot.diagonal);
    }
    return any(failures > Pack<Real>(0));
  }

  [[nodiscard]] bool inspect(Ahead& ahead) const {
    Pack<Real> failures(0);
    for (Index j = 0; j < n_; ++j) {
      ahead.long_step();
      failures = counting(failures, real(l_.stored(j, j)));
    }
    return any(failures > Pack<Real>(0));
  }

  static BASALT_INLINE Pack<Real> counting(Pack<Real> failures, Pack<Real> diagonal) {
    return select(diagonal > Pack<Real>(0), failures, Pack<Real>(1));
  }

  [[gnu::noinline]] void solve(const LaneArrays<Real>& b) const {
    b.gather(0, n_ * parts, as_reals(x_));
    solve_cholesky(SingleThread{}, call_.problem, l_, kd_, x_);
    b.scatter(as_reals(x_), 0, n_ * parts);
  }

  void conclude(const BandShare& own) const {
    const Info info =
        has_failure_ ? inspect_cholesky(SingleThread{}, stored_triangle<T>(call_, own.member), n_) : 0;
    if (call_.info != nullptr && own.first_rhs == 0) call_.info[own.member] = info;
    for (Index rhs = own.first_rhs; info != 0 && rhs < own.end_rhs; ++rhs)
      fill_with_nan(SingleThread{}, right_hand_sides_of<T>(call_, own.member).column(rhs), n_);
  }

  const BandCall& call_;
  Index n_;
  Index kd_;
  V* band_;
  V* x_;
  OperandView<V> l_;
  /// The group whose bands are in scratch.
  Index held_ = -1;
  bool has_failure_ = false;
};

template <class T>
void run(const BandCall& call, int /*block*/, Index first, Index end, std::byte* scratch) noexcept {
  CholeskyLanes<T> lanes(call, scratch);
  for (Index group = first; group < end; ++group) lanes.run(group, group + 1 < end);
}

}  // namespace

cpu::BandJob plan_cholesky_lanes(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() {
    return cpu::BandJob{run<T>, divide_up(BandShare::count(problem), lanes_of<T>),
                        static_cast<std::size_t>(CholeskyLanes<T>::room(problem)) * sizeof(PackOf<T>)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
