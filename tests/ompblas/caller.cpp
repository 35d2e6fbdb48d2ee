#include "caller.hpp"

#include <basalt/ompBLAS.hpp>

#include <cstdlib>
#include <cstring>

namespace caller {

namespace omp_blas = qmcplusplus::ompBLAS;

template <class T>
Functions<T> functions() {
  return {omp_blas::gemm<T>,         omp_blas::gemm_batched<T>, omp_blas::gemv<T>,
          omp_blas::gemv_batched<T>, omp_blas::ger<T>,          omp_blas::ger_batched<T>,
          omp_blas::copy<T>,         omp_blas::copy_batched<T>, omp_blas::copy_batched_offset<T>};
}

template Functions<float> functions();
template Functions<double> functions();
template Functions<std::complex<float>> functions();
template Functions<std::complex<double>> functions();

// GCC's runtime has device memory even in a program without target regions.
#if defined(CALLER_OFFLOADS) || (defined(_OPENMP) && !defined(__clang__))
int device_count() { return omp_get_num_devices(); }
void set_default_device(int device) { omp_set_default_device(device); }
void* allocate(std::size_t bytes) { return omp_target_alloc(bytes, omp_get_default_device()); }
void release(void* memory) { omp_target_free(memory, omp_get_default_device()); }
void upload(const void* from, void* to, std::size_t bytes) {
  omp_target_memcpy(to, from, bytes, 0, 0, omp_get_default_device(), omp_get_initial_device());
}
void download(const void* from, void* to, std::size_t bytes) {
  omp_target_memcpy(to, from, bytes, 0, 0, omp_get_initial_device(), omp_get_default_device());
}
#else
int device_count() { return 0; }
void set_default_device(int /*device*/) {}
void* allocate(std::size_t bytes) { return std::malloc(bytes); }
void release(void* memory) { std::free(memory); }
void upload(const void* from, void* to, std::size_t bytes) { std::memcpy(to, from, bytes); }
void download(const void* from, void* to, std::size_t bytes) { std::memcpy(to, from, bytes); }
#endif

#ifdef CALLER_OFFLOADS
bool is_built_with_offload() { return true; }

bool copies_between_regions() {
  double x[3] = {};
  double y[3] = {};
  double sum = 0;
#pragma omp target data map(alloc : x, y)
  {
#pragma omp target
    for (int i = 0; i < 3; ++i) x[i] = omp_is_initial_device() != 0 ? 0 : i + 1;
    int handle;
    double* from = x;
    double* to = y;
#pragma omp target data use_device_ptr(from, to)
    omp_blas::copy(handle, 3, from, 1, to, -1);
#pragma omp target map(from : sum)
    sum = 100 * y[0] + 10 * y[1] + y[2];
  }
  return sum == 321 && y[0] == 0;
}
#else
bool is_built_with_offload() { return false; }
bool copies_between_regions() { return false; }
#endif

void in_parallel(int threads, const std::function<void(int)>& work) {
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads)
#endif
  for (int thread = 0; thread < threads; ++thread) work(thread);
}

}  // namespace caller
