// A program that calls ompBLAS. caller.cpp is built in several ways, and the tests only once.
#pragma once

#include <cstddef>
#include <functional>

namespace caller {

/// The nine functions, with the signatures that QMCPACK declares.
template <class T>
struct Functions {
  using In = const T* const*;
  using Out = T* const*;
  int (*gemm)(int&, char, char, int, int, int, const T&, const T*, int, const T*, int, const T&, T*, int);
  int (*gemm_batched)(int&, char, char, int, int, int, const T&, In, int, In, int, const T&, Out, int, int);
  int (*gemv)(int&, char, int, int, T, const T*, int, const T*, int, T, T*, int);
  int (*gemv_batched)(int&, char, int, int, const T*, In, int, In, int, const T*, Out, int, int);
  int (*ger)(int&, int, int, T, const T*, int, const T*, int, T*, int);
  int (*ger_batched)(int&, int, int, const T*, In, int, In, int, Out, int, int);
  int (*copy)(int&, int, const T*, int, T*, int);
  int (*copy_batched)(int&, int, In, int, Out, int, int);
  int (*copy_batched_offset)(int&, int, In, int, int, Out, int, int, int);
};

template <class T>
Functions<T> functions();

bool is_built_with_offload();
/// Also the number of the host.
int device_count();
void set_default_device(int device);

// On the default device.
void* allocate(std::size_t bytes);
void release(void* memory);
void upload(const void* from, void* to, std::size_t bytes);
void download(const void* from, void* to, std::size_t bytes);

/// Copies between mapped arrays, between two target regions. Returns false if a region ran on the host or the
/// result is wrong.
bool copies_between_regions();

/// Calls `work(thread)` in an OpenMP parallel region, where there is OpenMP.
void in_parallel(int threads, const std::function<void(int)>& work);

}  // namespace caller
