#include "cpu/blas_pool.hpp"

#include <dlfcn.h>

#include <mutex>

namespace basalt::cpu {
namespace {

/// Null unless the BLAS is OpenBLAS, which the system may decide as late as at load time.
template <class Function>
Function* find(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

bool has_posix_threads() {
  auto* const threading = find<int()>("openblas_get_parallel");
  return threading != nullptr && threading() == 1;
}

struct OpenBlasPool {
  bool exists = has_posix_threads();
  int (*size)() = find<int()>("openblas_get_num_threads");
  void (*resize)(int) = find<void(int)>("openblas_set_num_threads");
  std::mutex mutex;
  int holders = 0;
  int former_size = 1;
};

OpenBlasPool& openblas_pool() {
  static OpenBlasPool pool;
  return pool;
}

}  // namespace

SerialBlasPool::SerialBlasPool() {
  OpenBlasPool& pool = openblas_pool();
  const std::scoped_lock lock(pool.mutex);
  if (!pool.exists || pool.holders++ > 0) return;
  pool.former_size = pool.size();
  pool.resize(1);
}

SerialBlasPool::~SerialBlasPool() {
  OpenBlasPool& pool = openblas_pool();
  const std::scoped_lock lock(pool.mutex);
  if (pool.exists && --pool.holders == 0) pool.resize(pool.former_size);
}

}  // namespace basalt::cpu
