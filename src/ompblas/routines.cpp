#include <basalt/blas.hpp>
#include <basalt/ompBLAS.hpp>

#include <cctype>

#include "ompblas/lane.hpp"

namespace basalt::ompblas {
namespace {

/// Basalt refuses any other letter.
Op op_of(char letter) { return static_cast<Op>(std::toupper(static_cast<unsigned char>(letter))); }

template <class T>
Batch<T> members(const Call& call, const Array<T>& array) {
  return call.is_batched ? pointers(array.batch, call.count) : single(array.single);
}

/// The matrix whose `op` has these sizes. An empty one may come with a leading dimension of 0.
template <class T>
MatrixBatch<T> matrix(const Call& call, const Array<T>& array, int rows, int columns, Op op = Op::NoTrans) {
  if (op != Op::NoTrans) std::swap(rows, columns);
  return {members(call, array), rows, columns, rows == 0 && array.step == 0 ? 1 : array.step};
}

template <class T>
VectorBatch<T> vector(const Call& call, const Array<T>& array, int size) {
  return {members(call, array), size, array.step};
}

/// The vector whose entry 0 is at `offset`. BLAS would have the last one there if the increment is negative.
template <class T>
VectorBatch<T> vector_at(const Call& call, const Array<T>& array, int size, int offset) {
  const Index to_lowest = array.step < 0 && size > 0 ? Index{size - 1} * array.step : 0;
  return {members(call, array).shifted(offset + to_lowest), size, array.step};
}

template <class T>
Coefficient<T> coefficient(const Call& call, const Scale<T>& scale) {
  return call.is_batched ? per_member(scale.batch) : Coefficient<T>(scale.single);
}

template <class T, class Routine>
void run(const Call& call, const Array<T>& output, const Routine& routine) {
  const void* address = call.is_batched ? static_cast<const void*>(output.batch) : output.single;
  lane_for(call.caller, address).run(routine);
}

}  // namespace

template <class T>
void Routines<T>::gemm(const Call& call, char transa, char transb, int m, int n, int k, T alpha,
                       Array<const T> a, Array<const T> b, T beta, Array<T> c) {
  const Op op_a = op_of(transa);
  const Op op_b = op_of(transb);
  run(call, c, [&](const Queue& queue) {
    basalt::gemm<T>(queue, op_a, op_b, alpha, matrix(call, a, m, k, op_a), matrix(call, b, k, n, op_b), beta,
                    matrix(call, c, m, n));
  });
}

template <class T>
void Routines<T>::gemv(const Call& call, char trans, int m, int n, Scale<T> alpha, Array<const T> a,
                       Array<const T> x, Scale<T> beta, Array<T> y) {
  const Op op = op_of(trans);
  run(call, y, [&](const Queue& queue) {
    basalt::gemv<T>(queue, op, coefficient(call, alpha), matrix(call, a, m, n),
                    vector(call, x, op == Op::NoTrans ? n : m), coefficient(call, beta),
                    vector(call, y, op == Op::NoTrans ? m : n));
  });
}

template <class T>
void Routines<T>::ger(const Call& call, int m, int n, Scale<T> alpha, Array<const T> x, Array<const T> y,
                      Array<T> a) {
  run(call, a, [&](const Queue& queue) {
    geru<T>(queue, coefficient(call, alpha), vector(call, x, m), vector(call, y, n), matrix(call, a, m, n));
  });
}

template <class T>
void Routines<T>::copy(const Call& call, int n, Array<const T> x, Array<T> y) {
  run(call, y, [&](const Queue& queue) { basalt::copy<T>(queue, vector(call, x, n), vector(call, y, n)); });
}

template <class T>
void Routines<T>::copy_at(const Call& call, int n, Array<const T> x, int x_offset, Array<T> y, int y_offset) {
  run(call, y, [&](const Queue& queue) {
    basalt::copy<T>(queue, vector_at(call, x, n, x_offset), vector_at(call, y, n, y_offset));
  });
}

template struct Routines<float>;
template struct Routines<double>;
template struct Routines<std::complex<float>>;
template struct Routines<std::complex<double>>;

}  // namespace basalt::ompblas
