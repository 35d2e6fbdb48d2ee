#include "gpu/band/warp_sweep.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, bool Transposed, int Rhs, int Lower, int Reach>
class WarpSolve {
 public:
  static constexpr int max_threads = warp_size;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    const BandShape<> shape(problem);
    if (shape.lower > Lower || shape.reach > Reach) return std::nullopt;
    return Grid{problem.count * ceil_div(problem.nrhs, Rhs), warp_size,
                std::max(+LowerSweep::staged_entries, +UpperSweep::staged_entries) * sizeof(T)};
  }

  WarpSolve(const BandCall& call, const Variant& /*variant*/)
      : call_(call), shape_(call.problem), shares_(ceil_div(call.problem.nrhs, Rhs)) {}

  BASALT_DEVICE void operator()() const {
    for (Index job = Thread::block(); job < call_.problem.count * shares_; job += Thread::blocks()) {
      solve(job / shares_, job % shares_ * Rhs);
    }
  }

 private:
  using LowerSweep = WarpSweep<T, Triangle::Lower, Transposed, ceil_div(Lower, warp_size), Rhs>;
  using UpperSweep = WarpSweep<T, Triangle::Upper, Transposed, ceil_div(Reach, warp_size), Rhs>;

  BASALT_DEVICE void solve(Index member, Index first_rhs) const {
    const WarpSystem<T> system{
        .factors = band_of<T>(call_, member),
        .pivots = call_.pivots.at<Pivot>(member),
        .rhs = {right_hand_sides_of<T>(call_, member).column(first_rhs), call_.ldb},
        .rhs_count = static_cast<int>(std::min<Index>(Rhs, call_.problem.nrhs - first_rhs)),
        .conjugate = call_.problem.op == Op::ConjTrans};
    T* staged = scratch_at<T>(0);
    const Info first = std::conditional_t<Transposed, UpperSweep, LowerSweep>(system, shape_, staged).run();
    const Info second = std::conditional_t<Transposed, LowerSweep, UpperSweep>(system, shape_, staged).run();
    const Info info = first_failure(first, second);
    if (call_.info != nullptr && first_rhs == 0 && Warp::rank() == 0) call_.info[member] = info;
    for (int c = 0; info != 0 && c < system.rhs_count; ++c)
      fill_with_nan(Warp{}, system.rhs.column(c), shape_.n);
  }

  BandCall call_;
  BandShape<int> shape_;
  Index shares_;
};

template <class T, bool Transposed, int Rhs>
struct WarpClasses {
  template <int Lower, int Reach>
  using Class = WarpSolve<T, Transposed, Rhs, Lower, Reach>;

  static std::optional<Plan> plan(const Problem& problem, const Variant& variant) {
#ifdef BASALT_MINIMAL_KERNELS
    return first_fitting<BandCall, Class<32, 96>>(problem, variant);
#else
    if constexpr (Rhs == 1) {
      return first_fitting<BandCall, Class<32, 32>, Class<32, 64>, Class<64, 96>, Class<64, 128>,
                           Class<64, 192>, Class<128, 256>, Class<256, 512>, Class<512, 1024>>(problem,
                                                                                               variant);
    } else {
      return first_fitting<BandCall, Class<32, 32>, Class<32, 64>, Class<64, 128>, Class<128, 256>>(problem,
                                                                                                    variant);
    }
#endif
  }
};

}  // namespace

std::optional<Plan> plan_band_warp_solve(const Problem& problem, const Variant& variant) {
  if (problem.routine != Routine::Gbtrs || !has_int_indices(problem)) return std::nullopt;
  return with_value(problem.precision, [&]<class T>() -> std::optional<Plan> {
    if (problem.op != Op::NoTrans)
      return variant.block == 1 ? WarpClasses<T, true, 1>::plan(problem, variant) : std::nullopt;
    return variant.block == 1 ? WarpClasses<T, false, 1>::plan(problem, variant)
                              : WarpClasses<T, false, 4>::plan(problem, variant);
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
