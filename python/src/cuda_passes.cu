#include <basalt/error.hpp>

#include <cuda_runtime.h>

#include <limits>
#include <string>

#include "determinant.hpp"
#include "passes.hpp"

namespace basalt::python::cuda {
namespace {

constexpr int block_threads = 256;
constexpr Index most_blocks = 8192;

/// On a GPU an entry is aligned to its whole size, which lets it move in one access.
template <class T>
struct alignas(sizeof(T)) Whole {
  T value;
};

template <class T>
__device__ Whole<T>& entry_at(const Operand& a, Index k, Index i, Index j) {
  return a.member<Whole<T>>(k)[i * a.row_step + j * a.column_step];
}

/// Entry (i, j) of members `first`, `first + step` and so on.
struct Position {
  Index first;
  Index step;
  Index i;
  Index j;
};

/// A thread takes the same entry of `Function::members` members, which shares the divisions and keeps more
/// loads in flight. Divisions are several times as fast with a Counter of 32 bits. `function` returns whether
/// to set the flag, which may lie across the bus.
template <class Counter, class Function>
__global__ void for_each_entry(Counter rows, Counter columns, Counter step, Flag* flag,
                               const __grid_constant__ Function function) {
  const Counter threads = Counter{gridDim.x} * block_threads;
  bool is_bad = false;
  for (Counter e = Counter{blockIdx.x} * block_threads + threadIdx.x; e < rows * columns * step; e += threads)
    is_bad |= function(
        Position{Index(e / rows / columns), Index(step), Index(e % rows), Index(e / rows % columns)});
  if (flag != nullptr && __syncthreads_or(is_bad) && threadIdx.x == 0) *flag = 1;
}

constexpr int members_a_thread = 4;

template <class T>
using Entries = std::array<Whole<T>, members_a_thread>;

/// Members past the last give zeros.
template <class T>
__device__ Entries<T> load(const Operand& a, const Position& at) {
  Entries<T> entries{};
#pragma unroll
  for (int turn = 0; turn < members_a_thread; ++turn) {
    if (const Index k = at.first + turn * at.step; k < a.count) entries[turn] = entry_at<T>(a, k, at.i, at.j);
  }
  return entries;
}

template <class T>
__device__ bool has_bad(const Entries<T>& entries) {
  bool found = false;
  for (const Whole<T>& entry : entries) found |= entry.value.is_bad();
  return found;
}

template <class T>
struct Copy {
  static constexpr int members = members_a_thread;

  Operand from;
  Operand to;
  Changes changes;
  Region inspected;

  __device__ bool operator()(const Position& at) const {
    const bool is_read = changes.region.contains(at.i, at.j);
    if (!is_read && changes.keeps_rest) return false;
    const Entries<T> entries = is_read ? load<T>(from, at) : Entries<T>{};
#pragma unroll
    for (int turn = 0; turn < members; ++turn) {
      if (const Index k = at.first + turn * at.step; k < to.count)
        entry_at<T>(to, k, at.i, at.j) = {is_read ? entries[turn].value.changed(changes) : T{}};
    }
    return has_bad<T>(entries) && inspected.contains(at.i, at.j);
  }
};

template <class T>
struct Inspect {
  static constexpr int members = members_a_thread;

  Operand a;
  Region region;
  bool is_transposed;

  __device__ bool operator()(const Position& at) const {
    return has_bad<T>(load<T>(a, at)) &&
           (is_transposed ? region.contains(at.j, at.i) : region.contains(at.i, at.j));
  }
};

template <class T>
struct Multiply {
  static constexpr int members = 1;

  Determinant job;

  __device__ bool operator()(const Position& at) const {
    job.of_member<T>(at.first);
    return false;
  }
};

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw Error(Error::Kind::DeviceFailure, std::string("CUDA failed: ") + cudaGetErrorString(status));
}

/// `action` returns CUDA's status.
template <class Action>
void on_device(int device, const Action& action) {
  int callers_device = 0;
  check(cudaGetDevice(&callers_device));
  check(cudaSetDevice(device));
  const cudaError_t status = action();
  if (callers_device != device) check(cudaSetDevice(callers_device));
  check(status);
}

template <class Function>
void launch(Stream stream, const Operand& a, Flag* flag, const Function& function) {
  const Index step = (a.count - 1) / Function::members + 1;
  const Index positions = a.rows * a.columns * step;
  const auto blocks = static_cast<unsigned>(std::min(most_blocks, (positions - 1) / block_threads + 1));
  const auto handle = static_cast<cudaStream_t>(stream.handle);
  on_device(stream.device, [&] {
    if (positions <= std::numeric_limits<std::int32_t>::max()) {
      for_each_entry<std::uint32_t>
          <<<blocks, block_threads, 0, handle>>>(a.rows, a.columns, step, flag, function);
    } else {
      for_each_entry<Index><<<blocks, block_threads, 0, handle>>>(a.rows, a.columns, step, flag, function);
    }
    return cudaGetLastError();
  });
}

}  // namespace

void copy(Stream stream, const Operand& from, const Operand& to, const Changes& changes,
          const Inspection& inspection) {
  with_numbers(to.entry, [&]<class T>(T) {
    launch(stream, to, inspection.flag, Copy<T>{from, to, changes, inspection.region});
  });
}

void inspect(Stream stream, const Operand& a, const Inspection& inspection) {
  const bool is_transposed = !a.is_column_major();
  const Operand in_order = is_transposed ? a.transposed() : a;
  with_numbers(a.entry, [&]<class T>(T) {
    launch(stream, in_order, inspection.flag, Inspect<T>{in_order, inspection.region, is_transposed});
  });
}

void determinants(Stream stream, const Determinant& job) {
  with_numbers(job.lu.entry, [&]<class T>(T) { launch(stream, job.sign, nullptr, Multiply<T>{job}); });
}

void* allocate_shared(int device, std::size_t bytes) {
  void* memory = nullptr;
  on_device(device,
            [&] { return cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped); });
  return memory;
}

}  // namespace basalt::python::cuda
