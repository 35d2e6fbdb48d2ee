// Matrices given by a rule for their entries.
#pragma once

#include "support/matrix.hpp"

namespace basalt::test {

template <class Entry>
Matrix tabulate(Index rows, Index columns, const Entry& entry) {
  Matrix result(rows, columns);
  for (Index j = 0; j < columns; ++j) {
    for (Index i = 0; i < rows; ++i) result(i, j) = entry(i, j);
  }
  return result;
}

inline Matrix identity(Index rows, Index columns) {
  return tabulate(rows, columns, [](Index i, Index j) { return i == j ? 1.0 : 0.0; });
}

}  // namespace basalt::test
