#pragma once

#include <basalt/views.hpp>

namespace basalt {

/// The stored matrices that `op` turns into rows x columns.
template <template <class> class View = MatrixBatch, class T, class Number>
View<T> before_op(Op op, const Batch<T>& members, Number rows, Number columns, Number ld) {
  if (op == Op::NoTrans) return {members, rows, columns, ld};
  return {members, columns, rows, ld};
}

}  // namespace basalt
