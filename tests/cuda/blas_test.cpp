// How the BLAS routines get along with their caller's streams, graphs and memory.
#include "blas/fixture.hpp"
#include "cuda/stream_fixture.hpp"

namespace basalt::test {
namespace {

BASALT_SUITE(CudaBlas, OnOwnStream<BlasTest>, "cuda");

TEST_P(CudaBlas, CallsOnlyEnqueueOnTheirStream) {
  for (const Routine routine : blas_routines) {
    BlasJob job = plain_job(random_options(routine), random().pick(typical_sizes()));
    job.alpha_per_member = random().integer(0, 1) == 0;
    DeviceBlasJob work(queue(), precision(), job);
    for_each_variant(work.arguments().problem(), job.describe(), [&](const Queue& queue) {
      work.run(queue);
      work.upload();
      {
        const Gate gate(stream());
        work.arguments().call(queue);
        require(cudaStreamQuery(stream()) == cudaErrorNotReady, "the call waited for its stream");
      }
      require_right(job, work.download());
    });
  }
}

TEST_P(CudaBlas, AGraphReplaysAfterALargerCall) {
  for (const Routine routine : blas_routines) {
    for (const Sizes& sizes : {Sizes{2, 3, 4}, Sizes{70, 67, 35}}) {
      const BlasJob job = random_job(random_options(routine), sizes);
      BlasJob larger_job = job;
      larger_job.count += 7;
      DeviceBlasJob work(queue(), precision(), job);
      DeviceBlasJob larger(queue(), precision(), larger_job);
      for_each_variant(work.arguments().problem(), job.describe(), [&](const Queue& queue) {
        work.run(queue);
        const Owned<cudaGraphExec_t> graph = capture([&] { work.arguments().call(queue); });
        larger.arguments().call(queue);
        work.upload();
        succeed(cudaGraphLaunch(graph.get(), stream()));
        require_right(job, work.download());
      });
    }
  }
}

TEST_P(CudaBlas, DeviceScalarsAreRefusedByACpuQueue) {
  BlasJob job = plain_job({Routine::Gemv}, {2, 3});
  job.alpha_per_member = true;
  const DeviceBlasJob on_gpu(queue(), precision(), job);
  EXPECT_EQ(error_from([&] { on_gpu.arguments().call(Queue::cpu()); }).argument(), "alpha");
}

}  // namespace
}  // namespace basalt::test
