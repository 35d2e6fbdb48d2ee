#include "cuda_graph.hpp"

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>

namespace delayed_update {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

}  // namespace

std::function<void()> capture_graph(const std::function<void(const basalt::Queue&)>& calls) {
  cudaStream_t new_stream = nullptr;
  check(cudaStreamCreate(&new_stream));
  const std::shared_ptr<CUstream_st> stream(new_stream, cudaStreamDestroy);
  const basalt::Queue queue = basalt::Queue::cuda(stream.get());
  calls(queue);

  cudaGraph_t new_graph = nullptr;
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
  calls(queue);
  check(cudaStreamEndCapture(stream.get(), &new_graph));
  const std::shared_ptr<CUgraph_st> graph(new_graph, cudaGraphDestroy);

  cudaGraphExec_t new_executable = nullptr;
  check(cudaGraphInstantiate(&new_executable, graph.get()));
  const std::shared_ptr<CUgraphExec_st> executable(new_executable, cudaGraphExecDestroy);
  queue.sync();
  // The queue owns the workspace that the graph uses.
  return [stream, queue, executable] {
    check(cudaGraphLaunch(executable.get(), stream.get()));
    queue.sync();
  };
}

}  // namespace delayed_update
