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

/// Calls `function(k, i, j)` for each entry. Divisions are several times as fast with a Counter of 32 bits.
template <class Counter, class Function>
__global__ void for_each_entry(Counter rows, Counter columns, Counter entries,
                               const __grid_constant__ Function function) {
  const Counter threads = Counter{gridDim.x} * block_threads;
  for (Counter e = Counter{blockIdx.x} * block_threads + threadIdx.x; e < entries; e += threads)
    function(e / rows / columns, e % rows, e / rows % columns);
}

template <class T>
struct Copy {
  Operand from;
  Operand to;
  Changes changes;
  Inspection inspection;

  __device__ void operator()(Index k, Index i, Index j) const {
    Whole<T> entry{};
    if (changes.region.contains(i, j)) {
      entry = entry_at<T>(from, k, i, j);
      if (inspection.flag != nullptr && entry.value.is_bad() && inspection.region.contains(i, j))
        *inspection.flag = 1;
      entry.value = entry.value.changed(changes);
    } else if (changes.keeps_rest) {
      return;
    }
    entry_at<T>(to, k, i, j) = entry;
  }
};

template <class T>
struct Inspect {
  Operand a;
  Region region;
  bool is_transposed;
  Flag* flag;

  __device__ void operator()(Index k, Index i, Index j) const {
    const Whole<T> entry = entry_at<T>(a, k, i, j);
    if (!entry.value.is_bad()) return;
    if (is_transposed ? region.contains(j, i) : region.contains(i, j)) *flag = 1;
  }
};

template <class T>
struct Multiply {
  Determinant job;

  __device__ void operator()(Index k, Index /*i*/, Index /*j*/) const { job.of_member<T>(k); }
};

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw Error(Error::Kind::DeviceFailure, std::string("CUDA failed: ") + cudaGetErrorString(status));
}

template <class Function>
void launch(Stream stream, const Operand& a, const Function& function) {
  int callers_device = 0;
  check(cudaGetDevice(&callers_device));
  check(cudaSetDevice(stream.device));
  const Index entries = a.entries();
  const auto blocks = static_cast<unsigned>(std::min(most_blocks, (entries - 1) / block_threads + 1));
  const auto handle = static_cast<cudaStream_t>(stream.handle);
  if (entries <= std::numeric_limits<std::int32_t>::max()) {
    for_each_entry<std::uint32_t><<<blocks, block_threads, 0, handle>>>(a.rows, a.columns, entries, function);
  } else {
    for_each_entry<Index><<<blocks, block_threads, 0, handle>>>(a.rows, a.columns, entries, function);
  }
  const cudaError_t status = cudaGetLastError();
  if (callers_device != stream.device) check(cudaSetDevice(callers_device));
  check(status);
}

}  // namespace

void copy(Stream stream, const Operand& from, const Operand& to, const Changes& changes,
          const Inspection& inspection) {
  with_numbers(to.entry, [&]<class T>(T) { launch(stream, to, Copy<T>{from, to, changes, inspection}); });
}

void inspect(Stream stream, const Operand& a, const Inspection& inspection) {
  const bool is_transposed = !a.is_column_major();
  const Operand in_order = is_transposed ? a.transposed() : a;
  with_numbers(a.entry, [&]<class T>(T) {
    launch(stream, in_order, Inspect<T>{in_order, inspection.region, is_transposed, inspection.flag});
  });
}

void determinants(Stream stream, const Determinant& job) {
  with_numbers(job.lu.entry, [&]<class T>(T) { launch(stream, job.sign, Multiply<T>{job}); });
}

}  // namespace basalt::python::cuda
