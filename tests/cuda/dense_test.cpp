// How the dense routines get along with their caller's streams and graphs.
#include "cuda/stream_fixture.hpp"
#include "dense/fixture.hpp"

namespace basalt::test::dense {
namespace {

BASALT_SUITE(DenseStreams, OnOwnStream<DenseTest>, "cuda");

TEST_P(DenseStreams, CallsOnlyEnqueueOnTheirStream) {
  for (const Case& call : cases({{7, 6, 2}, {150, 140, 2}}, 4)) {
    const Job job = random_job(call, 1);
    DeviceJob work(queue(), precision(), job);
    for_each_variant(work.arguments().problem(), call.form.describe(), [&](const Queue& queue) {
      const System warm = work.run(queue).front();
      work.upload();
      {
        const Gate gate(stream());
        work.arguments().call(queue);
        require(cudaStreamQuery(stream()) == cudaErrorNotReady, "the call waited for its stream");
      }
      require(identical(work.download().front(), warm), "the result differs from the first call's");
    });
  }
}

TEST_P(DenseStreams, AGraphReplaysAfterALargerCall) {
  for (const Case& call : cases({{7, 6, 2}, {45, 37, 9}, {150, 140, 2}}, 4)) {
    const Job job = random_job(call, 1);
    Job larger_job = job;
    larger_job.count = 9;
    DeviceJob work(queue(), precision(), job);
    DeviceJob larger(queue(), precision(), larger_job);
    larger.upload();
    for_each_variant(work.arguments().problem(), call.form.describe(), [&](const Queue& queue) {
      work.run(queue);
      const Owned<cudaGraphExec_t> graph = capture([&] { work.arguments().call(queue); });
      larger.arguments().call(queue);
      work.upload();
      succeed(cudaGraphLaunch(graph.get(), stream()));
      require_right(precision(), call.form, job.members[0], work.download().front());
    });
  }
}

}  // namespace
}  // namespace basalt::test::dense
