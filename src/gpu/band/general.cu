#include "gpu/band/plans.hpp"
#include "kernels/band_general.hpp"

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
    return Grid{problem.count * blocks_per_member(problem), threads, Block::scratch_bytes(threads)};
  }

  General(const BandCall& call, const Variant& /*variant*/)
      : call_(call), shares_(blocks_per_member(call.problem)) {}

  BASALT_DEVICE void operator()() const {
    const Index each = call_.problem.nrhs / shares_;
    for (Index job = Thread::block(); job < call_.problem.count * shares_; job += Thread::blocks()) {
      const Index first_rhs = job % shares_ * each;
      run_band_general<T>(Block{}, call_, job / shares_, first_rhs, first_rhs + each);
    }
  }

 private:
  static Index blocks_per_member(const Problem& problem) {
    return problem.routine == Routine::Gbtrs ? problem.nrhs : 1;
  }

  BandCall call_;
  Index shares_;
};

}  // namespace

std::optional<Plan> plan_band_general(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision,
                    [&]<class T>() { return first_fitting<General<T>>(problem, variant); });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
