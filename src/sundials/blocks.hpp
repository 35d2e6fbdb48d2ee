// What the SUNDIALS matrix and solver share. They use Basalt's C interface, whose queues they are given.
#pragma once

#include <basalt/sundials.h>
#include <basalt/views.hpp>

#include <memory>
#include <new>
#include <type_traits>

#include "c_api/boundary.hpp"
#include "core/misuse.hpp"

namespace basalt::sundials {

static_assert(std::is_same_v<sunrealtype, double>, "SUNDIALS must be built in double precision");

/// What an operation returns for a failure from which an integrator cannot recover.
inline constexpr int unrecoverable = -1;

/// Thrown with what a C function of Basalt returned.
struct Refusal {
  int result;
};

inline void check(int result) {
  if (result != BASALT_SUCCESS) throw Refusal{result};
}

/// Keeps exceptions from C. Returns a result as the C interface does, and leaves its message.
template <class Function>
int result_of(c_api::Parameters parameters, const Function& function) noexcept {
  try {
    function();
    return BASALT_SUCCESS;
  } catch (const Refusal& refusal) {
    return refusal.result;
  } catch (...) {
    return c_api::report_exception(parameters);
  }
}

struct Shape {
  basalt_queue queue = nullptr;
  Index n = 0;
  Index count = 0;
  bool is_band = false;
  Index kl = 0;
  Index ku = 0;

  bool operator==(const Shape&) const = default;

  [[nodiscard]] Index ld() const { return is_band ? band_rows(kl, ku) : n; }
  [[nodiscard]] Index stride() const { return ld() * n; }

  /// Runs an operation to its end, so that vectors and callbacks may use any stream.
  template <class Function>
  [[nodiscard]] int complete(const Function& function) const {
    return result_of({}, function) == BASALT_SUCCESS && basalt_queue_sync(queue) == BASALT_SUCCESS
               ? 0
               : unrecoverable;
  }

  /// The entries of a vector with as many as the matrix has rows.
  [[nodiscard]] double* entries(N_Vector vector) const {
    if (vector == nullptr) refuse("SUNDIALS", "vector", "null", "be a vector");
    const auto* const ops = vector->ops;
    const auto length = ops->nvgetlocallength != nullptr ? ops->nvgetlocallength : ops->nvgetlength;
    const Index given = length == nullptr ? 0 : length(vector);
    if (given != n * count) refuse("SUNDIALS", "length", given, fmt::format("be n * count = {}", n * count));
    double* const on_device =
        ops->nvgetdevicearraypointer != nullptr ? N_VGetDeviceArrayPointer(vector) : nullptr;
    return on_device != nullptr || ops->nvgetarraypointer == nullptr ? on_device : N_VGetArrayPointer(vector);
  }
};

struct Free {
  basalt_queue queue;
  void operator()(void* memory) const { basalt_free(queue, memory); }
};

template <class T>
using OnDevice = std::unique_ptr<T, Free>;

template <class T>
OnDevice<T> allocate(basalt_queue queue, Index count) {
  void* memory = nullptr;
  check(basalt_allocate(queue, count * Index{sizeof(T)}, &memory));
  return {static_cast<T*>(memory), Free{queue}};
}

/// The content of a matrix: LAPACK's arrays, back to back.
struct Blocks {
  Shape shape;
  OnDevice<double> data;
  /// n ones, with which products add matrices.
  OnDevice<double> ones;
};

/// Null unless the matrix is Basalt's.
Blocks* blocks_of(SUNMatrix matrix);
/// Refuses any other matrix.
double* entries_of(SUNMatrix matrix, const Shape& shape);

}  // namespace basalt::sundials
