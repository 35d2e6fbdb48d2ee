#include "gpu/team.hpp"
#include "tile/kernels/sweep_bodies.hpp"

namespace basalt::tile {
namespace {

template <class T, class Job>
struct SweepKernel {
  static constexpr int max_threads = 512;

  Job job;

  BASALT_DEVICE void operator()() const {
    for (Index share = Thread::block(); share < shares(job); share += Thread::blocks())
      run<T>(basalt::Block{}, job, share);
  }
};

template <class Job>
void launch_sweep(void* stream, Precision precision, const Job& job) {
  with_value(precision, [&]<class T>() {
    constexpr int threads = SweepKernel<T, Job>::max_threads;
    launch({stream}, {shares(job), threads, basalt::Block::scratch_bytes(threads)}, SweepKernel<T, Job>{job});
  });
}

}  // namespace

void run_on_gpu(void* stream, Precision precision, const Sweep& sweep) {
  std::visit([&](const auto& job) { launch_sweep(stream, precision, job); }, sweep);
}

}  // namespace basalt::tile
