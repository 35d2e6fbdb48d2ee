#include "tile/kernels/sweep_bodies.hpp"

namespace basalt::tile {

void run_on_cpu(Precision precision, const Sweep& sweep) {
  const auto run_all = [&](const auto& job) {
    with_value(precision, [&]<class T>() {
      for (Index share = 0; share < shares(job); ++share) run<T>(SingleThread{}, job, share);
    });
  };
  std::visit(run_all, sweep);
}

}  // namespace basalt::tile
