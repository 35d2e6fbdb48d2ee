#include "gpu/band/plans.hpp"
#include "kernels/band_cholesky.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T>
class General {
 public:
  static constexpr int max_threads = 512;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    const int threads = round_up(variant.threads, warp_size);
    return Grid{BandShare::count(problem), threads, Block::scratch_bytes(threads)};
  }

  General(const BandCall& call, const Variant& /*variant*/) : call_(call) {}

  BASALT_DEVICE void operator()() const {
    for (Index share = Thread::block(); share < BandShare::count(call_.problem); share += Thread::blocks())
      run_band_share<T>(Block{}, call_, share);
  }

 private:
  BandCall call_;
};

}  // namespace

std::optional<Plan> plan_band_general(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision,
                    [&]<class T>() { return first_fitting<BandCall, General<T>>(problem, variant); });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
