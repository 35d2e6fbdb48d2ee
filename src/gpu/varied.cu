// Members of different sizes, a block each.
#include "gpu/kernels.hpp"
#include "gpu/plan.hpp"
#include "kernels/varied.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T>
struct VariedMembers {
  static constexpr int max_threads = 256;

  VariedCall call;

  BASALT_DEVICE void operator()() const {
    for (Index member = Thread::block(); member < call.problem.count; member += Thread::blocks())
      run_varied<T>(Block{}, call, member);
  }
};

}  // namespace

void run(const Stream& stream, const VariedCall& call) {
  // The host does not know the sizes. Many members fill the device even with a warp each.
  const Index each = call.problem.count / stream.processors;
  const int threads = call.is_band() ? (each >= 16 ? warp_size : 128) : (each >= 4 ? 128 : 256);
  with_value(call.problem.precision, [&]<class T>() {
    launch(stream, {call.problem.count, threads, Block::scratch_bytes(threads)}, VariedMembers<T>{call});
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
