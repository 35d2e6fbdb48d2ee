// Checks LAPACK's arguments, and makes views of them.
#pragma once

#include <basalt/views.hpp>

#include <algorithm>
#include <complex>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace basalt::lapack {

/// Takes the position of each argument, with whether it is valid. Returns 0, or minus the first that is not.
inline Info first_invalid(std::initializer_list<std::pair<Info, bool>> arguments) {
  const auto* const bad = std::ranges::find(arguments, false, &std::pair<Info, bool>::second);
  return bad == arguments.end() ? 0 : -bad->first;
}

template <class Option>
bool is_one_of(Option option, std::string_view letters) {
  return letters.contains(static_cast<char>(option));
}

inline bool holds_rows(Index ld, Index rows) { return ld >= std::max<Index>(rows, 1); }

template <class T>
MatrixBatch<T> matrix(T* data, Index rows, Index columns, Index ld) {
  return {single(data), rows, columns, ld};
}

template <class T>
VectorBatch<T> vector(T* data, Index size) {
  return {single(data), size};
}

template <class T>
T conjugated(T x) {
  if constexpr (std::floating_point<T>) {
    return x;
  } else {
    return std::conj(x);
  }
}

}  // namespace basalt::lapack
