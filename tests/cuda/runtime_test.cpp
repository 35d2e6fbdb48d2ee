// How a CUDA queue gets along with its caller's streams, graphs, memory and current device.
#include <future>

#include "band/fixture.hpp"
#include "cuda/stream_fixture.hpp"

namespace basalt::test {
namespace {

class StreamTest : public OnOwnStream<BandTest> {
 protected:
  BandJob random_gbsv(const Shape& shape, Index count) {
    BandJob job = job_for({Routine::Gbsv}, random_systems({Routine::Gbsv}, shape, 1, 1));
    job.count = count;
    return job;
  }

  /// Enqueues copies of A and B between two packed jobs.
  void fill(const BandArguments& from, const BandArguments& to) const {
    for (const auto array : {&BandArguments::ab, &BandArguments::b}) {
      const Index bytes = (to.*array).stride * to.problem.count * Arithmetic(precision()).element_bytes;
      succeed(
          cudaMemcpyAsync((to.*array).base, (from.*array).base, bytes, cudaMemcpyDeviceToDevice, stream()));
    }
  }
};

BASALT_SUITE(CudaRuntime, StreamTest, "cuda");

TEST_P(CudaRuntime, CallsOnlyEnqueueOnTheirStream) {
  for (const Shape& shape : typical_shapes()) {
    const BandJob late_job = random_gbsv(shape, 3);
    DeviceJob late(queue(), precision(), late_job);
    DeviceJob work(queue(), precision(), random_gbsv(shape, 3));
    late.upload();
    for_each_variant(late_job.problem(precision()), "behind a gate", [&](const Queue& queue) {
      work.run(queue);
      {
        const Gate gate(stream());
        fill(late.arguments(), work.arguments());
        work.arguments().call(queue);
        require(cudaStreamQuery(stream()) == cudaErrorNotReady, "the call waited for its stream");
      }
      require_solution(precision(), Op::NoTrans, late_job.members[0], work.download()[0].b);
    });
  }
}

TEST_P(CudaRuntime, AGraphReplaysOnNewDataAfterALargerCall) {
  for (const Shape& shape : typical_shapes()) {
    const BandJob new_job = random_gbsv(shape, 2);
    DeviceJob new_data(queue(), precision(), new_job);
    DeviceJob work(queue(), precision(), random_gbsv(shape, 2));
    DeviceJob larger(queue(), precision(), random_gbsv(shape, 9));
    new_data.upload();
    for_each_variant(new_job.problem(precision()), "in a graph", [&](const Queue& queue) {
      work.run(queue);
      const Owned<cudaGraphExec_t> graph = capture([&] { work.arguments().call(queue); });
      larger.upload();
      larger.arguments().call(queue);
      fill(new_data.arguments(), work.arguments());
      succeed(cudaGraphLaunch(graph.get(), stream()));
      require_solution(precision(), Op::NoTrans, new_job.members[0], work.download()[0].b);
    });
  }
}

TEST_P(CudaRuntime, HostMemoryIsRefusedUnlessTheDeviceReachesIt) {
  int reaches_host = 0;
  succeed(cudaDeviceGetAttribute(&reaches_host, cudaDevAttrPageableMemoryAccess, queue().device().index));
  const BandJob job = random_gbsv(square(5, 1, 1), 2);
  DeviceJob on_host(Queue::cpu(), precision(), job);
  on_host.upload();
  const auto call = [&] { on_host.arguments().call(queue()); };
  if (reaches_host == 0) {
    EXPECT_EQ(error_from(call).argument(), "ab");
  } else {
    call();
    queue().sync();
    require_solution(precision(), Op::NoTrans, job.members[0], on_host.download()[0].b);
  }
}

TEST_P(CudaRuntime, DeviceMemoryIsRefusedByACpuQueue) {
  for (const Layout layout : {Layout::Strided, Layout::Pointers}) {
    BandJob job = random_gbsv(square(5, 1, 1), 2);
    job.placement.layout = layout;
    DeviceJob on_gpu(queue(), precision(), job);
    EXPECT_EQ(error_from([&] { on_gpu.arguments().call(Queue::cpu()); }).argument(), "ab");
  }
}

TEST_P(CudaRuntime, ACallMayBeTheFirstThatItsThreadMakes) {
  const BandJob job = random_gbsv(square(5, 1, 1), 2);
  DeviceJob on_gpu(queue(), precision(), job);
  on_gpu.upload();
  std::async(std::launch::async, [&] { on_gpu.arguments().call(queue()); }).get();
  require_solution(precision(), Op::NoTrans, job.members[0], on_gpu.download()[0].b);
}

// Only a machine with several GPUs can fail this.
TEST_P(CudaRuntime, TheCurrentDeviceIsLeftAlone) {
  const int before = queue().device().index;
  std::vector<Device> gpus = devices();
  std::erase_if(gpus, [](const Device& device) { return device.kind != DeviceKind::Cuda; });
  const Queue last = Queue::cuda(nullptr, gpus.back().index);
  const BandJob job = random_gbsv(square(5, 1, 1), 2);
  require_solution(precision(), Op::NoTrans, job.members[0],
                   DeviceJob(last, precision(), job).run(last)[0].b);
  int after = -1;
  succeed(cudaGetDevice(&after));
  EXPECT_EQ(after, before);
}

TEST_P(CudaRuntime, ADeviceThatDoesNotExistIsRefused) {
  const std::string message = error_from([] { Queue::cuda(nullptr, 999); }).what();
  EXPECT_TRUE(message.contains("999")) << message;
}

}  // namespace
}  // namespace basalt::test
