#include "gpu/band/plans.hpp"
#include "kernels/band_thread.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, int Width>
class DirectBand {
 public:
  /// Small blocks spread a small batch over more multiprocessors.
  static constexpr int max_threads = warp_size;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    if (!Band::holds(problem)) return std::nullopt;
    return Grid{ceil_div(BandShare::count(problem), max_threads), max_threads, 0};
  }

  DirectBand(const BandCall& call, const Variant& /*variant*/) : call_(call) {}

  BASALT_DEVICE void operator()() const {
    BASALT_NO_UNROLL
    for (Index number = Thread::block() * max_threads + Thread::rank();
         number < BandShare::count(call_.problem); number += Thread::blocks() * max_threads)
      Band(call_, BandShare(call_.problem, number)).run();
  }

 private:
  /// With so few threads, the loads of several steps must be under way to keep memory busy.
  static constexpr int steps_ahead = std::clamp<int>(64 / (Width * sizeof(T)), 1, 4);
  using Band = NarrowBand<T, Width, steps_ahead>;

  BandCall call_;
};

}  // namespace

std::optional<Plan> plan_band_direct(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() {
#ifdef BASALT_MINIMAL_KERNELS
    return first_fitting<BandCall, DirectBand<T, 4>>(problem, variant);
#else
    return first_fitting<BandCall, DirectBand<T, 1>, DirectBand<T, 2>, DirectBand<T, 4>>(problem, variant);
#endif
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
