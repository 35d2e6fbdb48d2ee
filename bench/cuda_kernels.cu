#include "cuda_kernels.hpp"

namespace basalt::bench {
namespace {

constexpr int blocks = 4096;
constexpr int block_threads = 256;
constexpr std::int64_t grid_threads = std::int64_t{blocks} * block_threads;

__device__ std::int64_t grid_rank() { return blockIdx.x * block_threads + threadIdx.x; }

__global__ void repeat(Word* __restrict__ words, std::int64_t size, const Word* __restrict__ pattern,
                       std::int64_t period, std::int64_t first) {
  const std::int64_t step = grid_threads % period;
  std::int64_t source = (first + grid_rank()) % period;
  for (std::int64_t i = grid_rank(); i < size; i += grid_threads) {
    words[i] = pattern[source];
    source += step;
    if (source >= period) source -= period;
  }
}

__global__ void compare(const Word* words, std::int64_t size, std::int64_t period, int* differs) {
  Word difference = 0;
  for (std::int64_t i = grid_rank(); i + period < size; i += grid_threads) {
    difference |= words[i] ^ words[i + period];
  }
  if (difference != 0) atomicExch(differs, 1);
}

}  // namespace

void enqueue_repeat(Word* words, std::int64_t size, const Word* pattern, std::int64_t period,
                    std::int64_t first) {
  repeat<<<blocks, block_threads>>>(words, size, pattern, period, first);
}

void enqueue_compare(const Word* words, std::int64_t size, std::int64_t period, int* differs) {
  compare<<<blocks, block_threads>>>(words, size, period, differs);
}

}  // namespace basalt::bench
