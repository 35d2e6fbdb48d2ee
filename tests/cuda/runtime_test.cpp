// How a CUDA queue gets along with its caller's streams, graphs, memory and current device.
#include <cuda_runtime_api.h>

#include <chrono>
#include <future>
#include <memory>
#include <type_traits>

#include "band/fixture.hpp"

namespace basalt::test {
namespace {

void succeed(cudaError_t status) { require(status == cudaSuccess, "CUDA: {}", cudaGetErrorString(status)); }

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

/// Holds up a stream for as long as it lives. The time-out turns a call that waits into a failure.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) : stream_(stream) {
    const auto wait = [](void* opened) {
      static_cast<std::future<void>*>(opened)->wait_for(std::chrono::seconds(2));
    };
    succeed(cudaLaunchHostFunc(stream, wait, &opened_));
  }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() {
    open_.set_value();
    cudaStreamSynchronize(stream_);
  }

 private:
  cudaStream_t stream_;
  std::promise<void> open_;
  std::future<void> opened_ = open_.get_future();
};

class StreamTest : public BandTest {
 protected:
  void SetUp() override {
    BandTest::SetUp();
    if (IsSkipped()) return;
    cudaStream_t stream = nullptr;
    succeed(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream);
    use_queue(Queue::cuda(stream));
  }
  /// The queue must go before its stream.
  void TearDown() override { use_queue(Queue(nullptr)); }

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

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

  Owned<cudaGraphExec_t> capture(const std::function<void()>& enqueue) const {
    succeed(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
    EXPECT_NO_THROW(enqueue());
    cudaGraph_t graph = nullptr;
    succeed(cudaStreamEndCapture(stream(), &graph));
    const Owned<cudaGraph_t> owner(graph, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    succeed(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    return {executable, cudaGraphExecDestroy};
  }

 private:
  Owned<cudaStream_t> stream_{nullptr, cudaStreamDestroy};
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

// Only a machine with several GPUs can fail this.
TEST_P(CudaRuntime, TheCurrentDeviceIsLeftAlone) {
  const int before = queue().device().index;
  const Queue last = Queue::cuda(nullptr, devices().back().index);
  const BandJob job = random_gbsv(square(5, 1, 1), 2);
  require_solution(precision(), Op::NoTrans, job.members[0],
                   DeviceJob(last, precision(), job).run(last)[0].b);
  int after = -1;
  succeed(cudaGetDevice(&after));
  EXPECT_EQ(after, before);
}

TEST_P(CudaRuntime, ADeviceThatDoesNotExistIsRefused) {
  const std::string message = error_from([] { Queue::cuda(nullptr, 999); }).what();
  EXPECT_NE(message.find("999"), std::string::npos) << message;
}

}  // namespace
}  // namespace basalt::test
