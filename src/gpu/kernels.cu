#include "gpu/kernels.hpp"

#include "gpu/team.hpp"
#include "kernels/band_general.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T>
struct BandGeneral {
  static constexpr int max_threads = 512;
  BandCall call;

  BASALT_DEVICE void operator()() const {
    for (Index member = Thread::block(); member < call.problem.count; member += Thread::blocks()) {
      run_band_general<T>(Block{}, call, member, 0, call.problem.nrhs);
    }
  }
};

}  // namespace

std::span<const Variant> variants() {
  static constexpr std::array all{Variant{.kernel = "general", .threads = 64}};
  return all;
}

bool supports(const Stream& /*stream*/, const Problem& /*problem*/, const Variant& /*variant*/) {
  return true;
}

void run(const Stream& stream, const BandCall& call, const Variant& variant) {
  with_value(call.problem.precision, [&]<class T>() {
    launch(stream, {call.problem.count, variant.threads, Block::scratch_bytes(variant.threads)},
           BandGeneral<T>{call});
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
