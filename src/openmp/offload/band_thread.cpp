// Narrow bands, a thread a matrix, with the window in its registers.
#include "kernels/band_thread.hpp"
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

template <class T, int Width>
struct BandThread {
  using Scratch = NoScratch;
  BandCall call;

  BASALT_INLINE void operator()(Scratch& /*scratch*/, Index job) const {
    for_each_lane<lanes>([&](int lane) BASALT_INLINE_LAMBDA {
      if (job * lanes + lane < BandShare::count(call.problem))
        NarrowBand<T, Width>(call, {call.problem, job * lanes + lane}).run();
    });
  }
};

/// Calls `function.operator()<Width>()` for the first size class that holds the band, if there is one.
template <int... Width, class Function>
bool with_width(std::integer_sequence<int, Width...> /*widths*/, const Problem& problem,
                const Function& function) {
  return ((NarrowBand<float, Width>::holds(problem) && (function.template operator()<Width>(), true)) || ...);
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
